/*
 * WaitUntilFree as a log flush, over the specification of LWLock. Each client makes any number of calls, and may give
 * up a wait. A job satisfies those who had asked when it began, or it fails. Both answers to a failure are explored.
 */
#include "../common.pml"

bool failureIsFinal, locked, everFailed;
byte watchers;  /* waiting for the lock to be free; this and the rest have a bit for each client */
byte asking;
byte done;
byte covers[N]; /* whom each client's running job will satisfy */
byte told;      /* a failure is recorded that concerns this call */

/* For the properties alone. */
byte jobs, shouldHear, worked;
bool firstWaits;

INVARIANT OneJobAtATime, DoneOnReturn, NoNeedlessJob, NoRunAfterFailure;

#define ME (1 << me)

inline endCall() {
    WHEN(satisfied, REQUIRE(DoneOnReturn, (worked & ME) != 0));
    asking = asking & ~ME; done = done & ~ME; told = told & ~ME;
    worked = worked & ~ME; shouldHear = shouldHear & ~ME;
    EACH { covers[each] = covers[each] & ~ME }
    failed = false; satisfied = false; patient = false;
    WHEN(me == 0, firstWaits = false)
}

proctype Client(byte me) {
    bool patient, failed, satisfied;
    byte calls;

idle:
    atomic {
        CALL_OR_STOP;
        if :: patient = true :: skip fi;
        STEP("asks");
        asking = asking | ME;
        WHEN(failureIsFinal && everFailed, told = told | ME; shouldHear = shouldHear | ME);
        WHEN(me == 0, firstWaits = true)
    }

look:
    failed = (told & ME) != 0;
    d_step { STEP("W1 checks"); satisfied = (done & ME) != 0 };
    if
    :: satisfied || failed -> goto leave
    :: else
    fi;

    if
    :: d_step { !locked -> STEP("W2 takes the lock"); locked = true }
    :: d_step { locked -> STEP("W2 waits until it is free"); watchers = watchers | ME };
        if
        :: (watchers & ME) == 0 -> goto look
        :: d_step { !patient -> STEP("gives up"); watchers = watchers & ~ME };
            goto leave
        fi
    fi;

    d_step { STEP("W3 checks again"); failed = (told & ME) != 0; satisfied = (done & ME) != 0 };
    if
    :: satisfied || failed -> skip
    :: else ->
        d_step {
            STEP("W4 runs its job");
            jobs++;
            REQUIRE(OneJobAtATime, jobs == 1);
            REQUIRE(NoNeedlessJob, (done & ME) == 0);
            REQUIRE(NoRunAfterFailure, (shouldHear & ME) == 0);
            covers[me] = asking
        };
        if
        :: d_step { STEP("finishes the work"); worked = worked | covers[me] };
            d_step { done = done | covers[me]; covers[me] = 0; satisfied = true; jobs-- }
        :: d_step { STEP("fails"); covers[me] = 0; shouldHear = asking; jobs-- };
            d_step { STEP("W5 records the failure"); told = asking; shouldHear = asking; everFailed = failureIsFinal }
        fi
    fi;
    d_step { STEP("W6 releases"); locked = false; watchers = 0 };

leave:
    skip;
    d_step { endCall() };
    goto idle;

finished:
    skip
}

init {
    atomic {
        if :: failureIsFinal = true :: skip fi;
        printf("a failure is final: %d\n", failureIsFinal);
        EACH { run Client(each) }
    }
}

#ifdef LIVENESS
ltl everyCallReturns { [] (firstWaits -> <> !firstWaits) }
#endif
