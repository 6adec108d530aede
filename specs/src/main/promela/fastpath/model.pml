/*
 * FastPathLocks on one key, with one slot a backend, over a table that grants a request or fails it. A backend takes
 * and releases a weak and a strong lock in any order, and may disconnect and come back while it holds nothing. Another
 * key may share the class. With OTHER_KEY_SCANS, its strong lockers take idle registrations away too.
 *
 * FastPathLocks.protocol has a fixed set of backends. This model is kept for those that connect and disconnect.
 */
#include "../common.pml"

byte count;
byte listed; /* this and the rest have a bit for each backend */
byte claimed, inSlot, registered;
byte undisturbed; /* stands for the counter's upper half: those for whom it is still as W1 read it */
byte weakInTable, strongInTable;
bool otherKey, inFilter;

/* For the properties alone. */
byte weak, raised, drained;
bool firstScans;

INVARIANT NoConflict, Registered, SlotsDrained, NeverAbsent, CountsBalance;

#define ME (1 << me)
#define HAS(set, bit) (((set) & (bit)) != 0)
#define SIZE(set) (((set) & 1) + ((set) >> 1 & 1) + ((set) >> 2 & 1) + ((set) >> 3 & 1))

#define REGISTERED ((inSlot & ~registered) == 0 && (inSlot == 0 || inFilter))

inline endTheScan() {
    other = 0;
    drained = drained | ME;
    WHEN(me == 0, firstScans = false);
    REQUIRE(NeverAbsent, weak == (inSlot | weakInTable))
}

/* Each atomic block is one access to shared memory, and the decisions that follow from it. */
proctype Backend(byte me) {
    byte calls, other;

idle:
    atomic {
        CALL_OR_STOP;
        if
        :: !HAS(listed, ME) -> STEP("connects"); listed = listed | ME; goto idle
        :: HAS(listed, ME) && !HAS(weak | strongInTable, ME) -> STEP("disconnects"); listed = listed & ~ME; goto idle
        :: HAS(listed, ME) && !HAS(weak, ME) ->
            STEP("W1 reads the counter");
            if
            :: count == 0 -> undisturbed = undisturbed | ME; goto lockInSlot
            :: else -> goto lockWeakInTable
            fi
        :: HAS(listed, ME) && !HAS(strongInTable, ME) ->
            STEP("S1 raises the counter");
            count++;
            undisturbed = 0;
            raised = raised | ME;
            WHEN(me == 0, firstScans = true);
            goto askTheFilter
        :: HAS(weak, ME) ->
            STEP("U1 looks in its slot");
            if
            :: HAS(inSlot, ME) -> inSlot = inSlot & ~ME; weak = weak & ~ME; goto idle
            :: else -> goto unlockWeakInTable
            fi
        :: HAS(strongInTable, ME) -> STEP("U2 releases in the table"); strongInTable = strongInTable & ~ME; goto lower
        fi
    }

lockInSlot:
    atomic { STEP("R1 registers itself"); registered = registered | ME };
    atomic { STEP("R1 registers its hash"); inFilter = true };
    atomic { STEP("W2 claims its slot"); claimed = claimed | ME };
    atomic {
        STEP("W3 reads the counter again");
        if
        :: HAS(undisturbed, ME) -> undisturbed = undisturbed & ~ME; goto addTheMode
        :: else -> goto giveUpTheSlot
        fi
    }

addTheMode:
    atomic {
        STEP("W4 ends the claim with its mode");
        claimed = claimed & ~ME;
        inSlot = inSlot | ME;
        weak = weak | ME;
        REQUIRE(NoConflict, (strongInTable & ~ME) == 0);
        REQUIRE(Registered, REGISTERED);
        REQUIRE(SlotsDrained, drained == 0);
        goto idle
    }

giveUpTheSlot:
    atomic { STEP("W4 ends the claim without its mode"); claimed = claimed & ~ME };

lockWeakInTable:
    atomic {
        if
        :: (strongInTable & ~ME) == 0 ->
            STEP("gets its weak lock from the table"); weakInTable = weakInTable | ME; weak = weak | ME
        :: true
        fi;
        goto idle
    }

askTheFilter:
    atomic {
        STEP("R2 asks the filter");
        if
        :: inFilter -> goto visit
        :: else -> endTheScan(); goto lockStrongInTable
        fi
    }

visit:
    atomic {
        if
        :: other == N ->
            STEP("R4 empties the filter");
            inFilter = false;
            REQUIRE(Registered, REGISTERED);
            endTheScan();
            goto lockStrongInTable
        :: other < N && !HAS(registered, 1 << other) -> other++; goto visit
        :: HAS(registered, 1 << other) && !HAS(claimed, 1 << other) ->
            /* One step, because S3 fails and S2 is repeated if the slot has changed between them. */
            STEP("S2 reads a slot");
            WHEN(HAS(inSlot, 1 << other), STEP("S3 moves it to the table");
                weakInTable = weakInTable | 1 << other; inSlot = inSlot & ~(1 << other))
        fi
    };
    atomic { STEP("R3 deregisters that backend"); registered = registered & ~(1 << other); other++; goto visit }

lockStrongInTable:
    atomic {
        if
        :: ((weakInTable | strongInTable) & ~ME) == 0 ->
            STEP("S4 gets its strong lock from the table");
            strongInTable = strongInTable | ME;
            REQUIRE(NoConflict, (weak & ~ME) == 0);
            REQUIRE(SlotsDrained, inSlot == 0);
            goto idle
        :: true -> STEP("S4 fails"); goto lower
        fi
    }

lower:
    atomic {
        STEP("U3 lowers the counter");
        count--;
        raised = raised & ~ME;
        drained = drained & ~ME;
        REQUIRE(CountsBalance, count == SIZE(raised) + otherKey);
        goto idle
    }

unlockWeakInTable:
    atomic {
        STEP("U2 releases in the table");
        REQUIRE(NeverAbsent, HAS(weakInTable, ME));
        weakInTable = weakInTable & ~ME;
        weak = weak & ~ME;
        goto idle
    }

    FINISHED
}

#ifndef LIVENESS
active proctype OtherKey() {
    byte inUse;
end:
    do
    :: d_step { count = count + 1 - 2 * otherKey; otherKey = !otherKey; undisturbed = 0 }
#ifdef OTHER_KEY_SCANS
    :: d_step { otherKey -> inUse = registered & (claimed | inSlot) };
        d_step { registered = registered & inUse };
        d_step { inFilter = inUse != 0; inUse = 0; REQUIRE(Registered, REGISTERED) }
#endif
    od
}
#endif

init {
    atomic { EACH { run Backend(each) } }
}

#ifdef LIVENESS
ltl everyScanEnds { [] (firstScans -> <> !firstScans) }
#endif
