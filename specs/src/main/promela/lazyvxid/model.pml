/*
 * LazyVxidLocks with one owner, which runs IDS transactions, over the specification of the table. Every other client
 * waits, any number of times, for any transaction that has begun, and may give up.
 */
#include "../common.pml"

#define IDS 3

byte id;
bool running, moved;
bool exclusive[IDS + 1]; /* in the table, for each transaction */
byte sharers[IDS + 1];

/* For the properties alone. */
byte timesMoved[IDS + 1], waitedFor[IDS + 1];
bool releasing, firstWaits;

INVARIANT NoEarlyReturn, MovedOnce, NothingLeft, UntouchedWithoutWaiters;

#define RUNS(transaction) (running && id == transaction)

proctype Owner(byte me) {
    do
    :: d_step { id < IDS -> STEP("B1 begins"); id++; running = true };
        d_step { STEP("E1 ends"); releasing = moved; running = false; moved = false };
        d_step {
            WHEN(releasing, STEP("E2 releases in the table");
                REQUIRE(UntouchedWithoutWaiters, waitedFor[id]);
                exclusive[id] = false);
            releasing = false;
            REQUIRE(NothingLeft, !exclusive[id])
        }
    :: id == IDS -> break
    od
}

proctype Waiter(byte me) {
    byte calls, target;
    bool patient, sawRunning, sawMoved;

idle:
    atomic {
        CALL_OR_STOP;
        if :: patient = true :: skip fi;
        if :: id > 1 -> target = id - 1 :: id > 0 -> target = id :: id == 0 -> goto finished fi;
        WHEN(me == 1, firstWaits = true)
    };
    d_step { STEP("V1 reads the word"); sawRunning = RUNS(target); sawMoved = moved };
    if
    :: !sawRunning -> goto ended
    :: else
    fi;
    d_step {
        waitedFor[target] = true;
        WHEN(!sawMoved && RUNS(target) && !moved,
            STEP("V2 moves the lock");
            moved = true;
            exclusive[target] = true;
            timesMoved[target]++;
            REQUIRE(MovedOnce, timesMoved[target] == 1);
            REQUIRE(NothingLeft, RUNS(target)))
    };
    if
    :: d_step { !exclusive[target] -> STEP("V3 is granted SHARE"); sharers[target]++ };
        d_step { STEP("V4 releases it"); sharers[target]-- }
    :: d_step { !patient -> STEP("gives up") };
        goto leave
    fi;

ended:
    skip;
    d_step { REQUIRE(NoEarlyReturn, !RUNS(target)) };

leave:
    skip;
    d_step { target = 0; patient = false; sawRunning = false; sawMoved = false; WHEN(me == 1, firstWaits = false) };
    goto idle;

finished:
    skip
}

init {
    atomic {
        run Owner(0);
        EACH { WHEN(each > 0, run Waiter(each)) }
    }
}

#ifdef LIVENESS
ltl everyWaitEnds { [] (firstWaits -> <> !firstWaits) }
#endif
