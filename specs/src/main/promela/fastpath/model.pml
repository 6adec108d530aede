/*
 * FastPathLocks on one key, with one slot a backend, over a table that grants a request or fails it. A backend takes
 * and releases a weak and a strong lock in any order, and may disconnect and come back while it holds nothing. Another
 * key may share the class, and its strong lockers then take idle registrations away too.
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

inline lowerTheCounter() {
    d_step {
        STEP("U3 lowers the counter");
        count--;
        raised = raised & ~ME;
        drained = drained & ~ME;
        REQUIRE(CountsBalance, count == SIZE(raised) + otherKey)
    }
}

proctype Backend(byte me) {
    byte calls, other;
    bool zero;

idle:
    atomic {
        CALL_OR_STOP;
        if
        :: !HAS(listed, ME) -> STEP("connects"); listed = listed | ME; goto idle
        :: HAS(listed, ME) && !HAS(weak | strongInTable, ME) -> STEP("disconnects"); listed = listed & ~ME; goto idle
        :: HAS(listed, ME) && !HAS(weak, ME) -> goto lockWeak
        :: HAS(listed, ME) && !HAS(strongInTable, ME) -> goto lockStrong
        :: HAS(weak, ME) -> goto unlockWeak
        :: HAS(strongInTable, ME) -> goto unlockStrong
        fi
    }

lockWeak:
    skip;
    d_step { STEP("W1 reads the counter"); zero = count == 0; WHEN(zero, undisturbed = undisturbed | ME) };
    if
    :: zero ->
        d_step { STEP("R1 registers itself"); registered = registered | ME };
        d_step { STEP("R1 registers its hash"); inFilter = true };
        d_step { STEP("W2 claims its slot"); claimed = claimed | ME };
        d_step { STEP("W3 reads the counter again"); zero = HAS(undisturbed, ME); undisturbed = undisturbed & ~ME };
        d_step {
            STEP("W4 ends the claim");
            claimed = claimed & ~ME;
            WHEN(zero, inSlot = inSlot | ME; weak = weak | ME;
                REQUIRE(NoConflict, (strongInTable & ~ME) == 0);
                REQUIRE(Registered, REGISTERED);
                REQUIRE(SlotsDrained, drained == 0))
        }
    :: else
    fi;
    atomic {
        if
        :: !zero && (strongInTable & ~ME) == 0 ->
            STEP("gets its weak lock from the table"); weakInTable = weakInTable | ME; weak = weak | ME
        :: true
        fi;
        zero = false;
        goto idle
    }

lockStrong:
    skip;
    d_step {
        STEP("S1 raises the counter");
        count++;
        undisturbed = 0;
        raised = raised | ME;
        WHEN(me == 0, firstScans = true)
    };
    if
    :: d_step { !inFilter -> STEP("R2 finds that its hash is not in the filter") }
    :: d_step { inFilter -> STEP("R2 finds its hash in the filter") };
        do
        :: other < N ->
            if
            :: !HAS(registered, 1 << other)
            :: else ->
                d_step { !HAS(claimed, 1 << other) -> STEP("S2 reads a slot"); zero = !HAS(inSlot, 1 << other) };
                if
                :: zero
                :: else ->
                    d_step {
                        !HAS(claimed, 1 << other) ->
                        STEP("S3 moves it to the table");
                        weakInTable = weakInTable | (inSlot & 1 << other);
                        inSlot = inSlot & ~(1 << other)
                    }
                fi;
                d_step { STEP("R3 deregisters that backend"); registered = registered & ~(1 << other) }
            fi;
            d_step { other++; zero = false }
        :: else -> break
        od;
        skip;
        d_step { STEP("R4 empties the filter"); inFilter = false; REQUIRE(Registered, REGISTERED) }
    fi;
    skip;
    d_step {
        other = 0;
        drained = drained | ME;
        WHEN(me == 0, firstScans = false);
        REQUIRE(NeverAbsent, weak == (inSlot | weakInTable))
    };
    if
    :: d_step {
            ((weakInTable | strongInTable) & ~ME) == 0 ->
            STEP("S4 gets its strong lock from the table");
            strongInTable = strongInTable | ME;
            REQUIRE(NoConflict, (weak & ~ME) == 0);
            REQUIRE(SlotsDrained, inSlot == 0)
        }
    :: d_step { STEP("S4 fails") };
        lowerTheCounter()
    fi;
    goto idle;

unlockWeak:
    skip;
    d_step {
        STEP("U1 looks in its slot");
        zero = !HAS(inSlot, ME);
        WHEN(!zero, inSlot = inSlot & ~ME; weak = weak & ~ME)
    };
    d_step {
        WHEN(zero, STEP("U2 releases in the table");
            REQUIRE(NeverAbsent, HAS(weakInTable, ME));
            weakInTable = weakInTable & ~ME; weak = weak & ~ME);
        zero = false
    };
    goto idle;

unlockStrong:
    skip;
    d_step { STEP("U2 releases in the table"); strongInTable = strongInTable & ~ME };
    lowerTheCounter();
    goto idle;

finished:
    skip
}

#ifndef LIVENESS
active proctype OtherKey() {
    byte inUse;
end:
    do
    :: d_step { count++; undisturbed = 0; otherKey = true };
        if
        :: true
        :: d_step { inUse = registered & (claimed | inSlot) };
            d_step { registered = registered & inUse };
            d_step { inFilter = inUse != 0; inUse = 0; REQUIRE(Registered, REGISTERED) }
        fi;
        d_step { count--; otherKey = false }
    od
}
#endif

init {
    atomic { EACH { run Backend(each) } }
}

#ifdef LIVENESS
ltl everyScanEnds { [] (firstScans -> <> !firstScans) }
#endif
