/* What every model shares. A check sets N, the number of clients, and may limit the CALLS of each. */

/* Names a step in a counter-example, with the label that it has in the Java class. */
#define STEP(label) printf("client %d: ", me); printf(label); printf("\n")

/* Spin prints the expression of a failed assertion, so each invariant is a variable that bears its name. */
#define INVARIANT hidden byte
#define REQUIRE(name, condition) name = (condition); assert(name)
#define ALWAYS(name, condition) atomic { !(condition) -> REQUIRE(name, false) }

/* A loop over the clients, inside one step. */
hidden byte each;
#define EACH for (each : 0 .. N - 1)
#define WHEN(condition, action) if :: (condition) -> action :: else -> skip fi

/* Lets an idle client make another call, or stop. It needs a local `calls`, and FINISHED at the end of its process. */
#ifdef CALLS
#define CALL_OR_STOP if :: calls < CALLS -> calls++ :: true -> calls = 0; goto finished fi
#else
#define CALL_OR_STOP if :: true :: true -> goto finished fi
#endif

/* A client that has stopped stays here. Ending its process would take two more steps, and Spin would store a state for each. */
#define FINISHED finished: endOfCalls: false
