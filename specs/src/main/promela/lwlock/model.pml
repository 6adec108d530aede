/*
 * LWLock, step for step. Each client makes any number of calls in any mode, and may give up a wait.
 *
 * A compare-and-set loop is one step, and sleeping is waiting for the signal flag: park permits and memory ordering are
 * for the Java harnesses. Counts have no limit.
 *
 * -DFAIR=0 or 1 fixes the policy; otherwise both are explored.
 * -DLIVENESS makes each hold of the queue one step, which assumes that its spin lock starves nobody.
 * -DMIXED makes the first one or two clients virtual threads.
 * -DONE_WRITER makes client 0 a patient writer and the others readers.
 */
#include "../common.pml"

#ifdef LIVENESS
#define HOLDING_QUEUE atomic
#else
#define HOLDING_QUEUE
#endif

mtype = { SHARED, EXCLUSIVE, UNTIL_FREE };

/* The state word. */
byte shared, woken, writers;
bool exclusive, queueLocked, hasWaiters, hasWatchers;

bool fair;
byte virtualClients;
byte queue[N], length; /* shared and exclusive waiters, head first */
byte watchers;         /* until-free waiters, a bit each */

/* Each client's node. */
mtype mode[N];
bool queued[N], signalled[N];
byte pickedBy[N];      /* 1 + the client that owes it a signal */

/* For the properties alone. */
byte holders, exclusiveHolders, atA5, virtualPicked, sawFree, patientCallers;
bool gotOn, writerWaits;

INVARIANT Exclusion, QueueFlags, NoStrandedWaiter, NoWaitForACarrier, FreeSeen;
hidden byte at, picks, head, queuedWriters;

#define VIRTUAL(who) ((who) < virtualClients)
#define MAY_STAND_IN(who) (!VIRTUAL(who) && (!fair || mode[who] == EXCLUSIVE))
#define HELD (exclusive || shared > 0)
#define IS_WRITER (fair && mode[me] == EXCLUSIVE)
#define BLOCKED (mode[me] == SHARED -> (exclusive || (writers > 0 && !wasWoken)) : HELD)
#define PICK_DUE (hasWaiters && woken == 0)
#define FREES (exclusive || shared == 1)
#define OWES_WAKE_UP (downgrade -> hasWaiters : (FREES && (hasWatchers || PICK_DUE)))

inline leave(who) {
    queued[who] = false;
    if
    :: mode[who] == UNTIL_FREE -> watchers = watchers & ~(1 << who)
    :: else ->
        at = 0;
        do :: queue[at] != who -> at++ :: else -> break od;
        length--;
        do :: at < length -> queue[at] = queue[at + 1]; at++ :: else -> break od;
        queue[length] = 0
    fi
}

inline pick(who) {
    leave(who);
    pickedBy[who] = me + 1;
    printf("client %d: R2 picks client %d\n", me, who)
}

inline pickWaiter(index) {
    head = queue[index];
    pick(head);
    if :: VIRTUAL(head) -> virtualPicked++ :: else -> picks++ fi
}

inline handBackWakeUp() {
    if :: VIRTUAL(me) -> virtualPicked-- :: else -> woken-- fi
}

/* Leaves in `each` the place of the first waiter that may stand in, or else the length of the queue. */
inline findStandIn() {
    each = 0;
    do :: each < length && !MAY_STAND_IN(queue[each]) -> each++ :: else -> break od
}

inline lockQueue() {
    queueLocked = true;
    seenFree = !HELD;
    seenExclusive = exclusive;
    seenWoken = woken > 0;
    seenWriters = writers
}

inline unlockQueue() {
    hasWaiters = length > 0;
    hasWatchers = watchers != 0;
    queueLocked = false
}

inline wakeAndUnlockQueue() {
    EACH { WHEN(seenFree && (watchers & (1 << each)), pick(each)) }
    picks = 0;
    queuedWriters = 0;
    EACH { WHEN(queued[each] && mode[each] == EXCLUSIVE, queuedWriters++) }
    if
    :: length == 0 || seenExclusive || (seenWoken && !everyReader) -> skip
    :: else ->
        if
        :: mode[queue[0]] == EXCLUSIVE && seenFree -> pickWaiter(0)
        :: else ->
            each = (seenWriters > queuedWriters -> length : 0); /* no reader passes a writer that is awake */
            do
            :: each < length && mode[queue[each]] == SHARED -> pickWaiter(each)
            :: each < length && mode[queue[each]] != SHARED && everyReader -> each++
            :: else -> break
            od
        fi;
        findStandIn();
        WHEN(seenFree && picks == 0 && each < length, STEP("R2a picks a stand-in"); pickWaiter(each))
    fi;
    STEP("R3 unlocks the queue");
    woken = woken + picks;
    unlockQueue();
    seenFree = false; seenExclusive = false; seenWoken = false; seenWriters = 0; everyReader = false;
    owed = 0;
    EACH { WHEN(pickedBy[each] == me + 1, owed++) }
    skip /* a loop cannot end a d_step */
}

inline signalAll() {
    do
    :: d_step {
        owed > 0 ->
        owed--;
        each = 0;
        do :: each < N && pickedBy[each] != me + 1 -> each++ :: else -> break od;
        /* A waiter that has given up has dropped its node, so its signal goes nowhere. */
        WHEN(each < N, pickedBy[each] = 0; signalled[each] = true; printf("client %d: R4 signals client %d\n", me, each))
    }
    :: owed == 0 -> break
    od
}

inline endCall() {
    patientCallers = patientCallers - patient;
    patient = false;
    wasWoken = false;
    WHEN(me == 0, writerWaits = false)
}

proctype Client(byte me) {
    bool patient, wasWoken, downgrade, everyReader, seenFree, seenExclusive, seenWoken, mustWake;
    byte owed, calls, seenWriters;

idle:
    atomic {
        CALL_OR_STOP;
#ifdef ONE_WRITER
        if
        :: me == 0 -> mode[me] = EXCLUSIVE; patient = true; writerWaits = true
        :: else -> mode[me] = SHARED; if :: patient = true :: skip fi
        fi;
#else
        if :: mode[me] = SHARED :: mode[me] = EXCLUSIVE :: mode[me] = UNTIL_FREE fi;
        if :: patient = true :: skip fi;
#endif
        patientCallers = patientCallers + patient;
        printf("client %d: asks for %e\n", me, mode[me])
    }

attempt:
    if
    :: d_step {
        !BLOCKED ->
        STEP("A1 takes the lock");
        holders++;
        if
        :: mode[me] == SHARED -> shared++
        :: else -> exclusive = true; exclusiveHolders++
        fi;
        WHEN(wasWoken, handBackWakeUp());
        writers = writers - (wasWoken && IS_WRITER);
        mustWake = mode[me] == SHARED && wasWoken && !VIRTUAL(me) && PICK_DUE;
        atA5 = atA5 + mustWake;
        WHEN(mode[me] == UNTIL_FREE, mode[me] = EXCLUSIVE);
        endCall()
    };
        goto holding
    :: HOLDING_QUEUE {
        d_step {
            BLOCKED && !queueLocked ->
            STEP("A2 announces itself");
            queueLocked = true;
            WHEN(wasWoken, handBackWakeUp());
            writers = writers + (!wasWoken && IS_WRITER);
            if :: mode[me] == UNTIL_FREE -> hasWatchers = true :: else -> hasWaiters = true fi
        };
        d_step {
            STEP("A3 joins the queue");
            queued[me] = true;
            if
            :: mode[me] == UNTIL_FREE -> watchers = watchers | (1 << me)
            :: else ->
                at = length;
                do :: wasWoken && at > 0 -> queue[at] = queue[at - 1]; at-- :: else -> break od;
                queue[at] = me;
                length++
            fi;
            wasWoken = false;
            unlockQueue()
        }
    }
    fi;

    if
    :: d_step { signalled[me] && mode[me] != UNTIL_FREE -> STEP("A4 wakes"); signalled[me] = false; wasWoken = true };
        goto attempt
    :: d_step {
        signalled[me] && mode[me] == UNTIL_FREE ->
        STEP("A4 wakes, and walks away");
        REQUIRE(FreeSeen, (sawFree & (1 << me)) != 0);
        sawFree = sawFree & ~(1 << me);
        signalled[me] = false;
        mode[me] = 0;
        endCall()
    };
        goto idle
    :: HOLDING_QUEUE {
        d_step {
            !patient && !queueLocked ->
            STEP("G1 gives up");
            writers = writers - IS_WRITER;
            lockQueue()
        };
        d_step {
            STEP("G2 leaves");
            if
            :: queued[me] -> leave(me)
            :: !queued[me] && mode[me] != UNTIL_FREE ->
                handBackWakeUp();
                WHEN(!VIRTUAL(me), lockQueue()) /* reads the word afresh */
            :: else -> skip
            fi;
            pickedBy[me] = 0;
            signalled[me] = false;
            sawFree = sawFree & ~(1 << me);
            mode[me] = 0;
            endCall()
        };
        d_step { wakeAndUnlockQueue() }
    };
        signalAll();
        goto idle
    fi;

holding:
#ifdef LIVENESS
    gotOn = true;
    gotOn = false;
#endif
    if
    :: HOLDING_QUEUE {
        d_step { mustWake && !queueLocked -> STEP("A5 locks the queue"); mustWake = false; atA5--; lockQueue() };
        d_step { wakeAndUnlockQueue() }
    };
        signalAll()
    :: !mustWake
    fi;

release:
    if :: mode[me] == EXCLUSIVE -> downgrade = true :: skip fi;
    HOLDING_QUEUE {
        d_step {
            !OWES_WAKE_UP || !queueLocked ->
            mustWake = OWES_WAKE_UP;
            if
            :: downgrade -> STEP("R1 downgrades"); exclusive = false; exclusiveHolders--; shared++; mode[me] = SHARED
            :: else ->
                STEP("R1 releases");
                if :: mode[me] == SHARED -> shared-- :: else -> exclusive = false; exclusiveHolders-- fi;
                holders--;
                mode[me] = 0;
                WHEN(holders == 0, sawFree = sawFree | watchers)
            fi;
            WHEN(mustWake, lockQueue(); everyReader = downgrade && !fair);
            downgrade = false
        };
        if
        :: d_step { mustWake -> mustWake = false; wakeAndUnlockQueue() }
        :: !mustWake
        fi
    };
    signalAll();
    if :: mode[me] == SHARED -> goto release :: else -> goto idle fi;

finished:
    skip
}

init {
    atomic {
#ifdef FAIR
        fair = FAIR;
#else
        if :: fair = true :: skip fi;
#endif
#ifdef MIXED
        if :: virtualClients = 1 :: virtualClients = 2 fi;
#endif
        printf("fair to writers: %d\n", fair);
        EACH { run Client(each) }
    };
#ifndef LIVENESS
end:
    if
    :: ALWAYS(Exclusion, exclusiveHolders == 0 || holders == 1)
    :: ALWAYS(QueueFlags, queueLocked || (hasWaiters == (length > 0) && hasWatchers == (watchers != 0)))
    :: ALWAYS(NoStrandedWaiter, queueLocked || HELD || watchers == 0)
    :: ALWAYS(NoStrandedWaiter,
              queueLocked || woken + virtualPicked + atA5 > 0 || length == 0 ||
              (mode[queue[0]] == SHARED -> exclusive : HELD))
    :: d_step {
        !queueLocked && !HELD && woken == 0 && length > 0 ->
        findStandIn();
        REQUIRE(NoWaitForACarrier, each == length)
    }
    fi
#endif
}

#ifdef LIVENESS
ltl someWaiterGetsOn { [] (patientCallers > 0 -> <> (gotOn || patientCallers == 0)) }
ltl writerGetsOn { [] (writerWaits -> <> !writerWaits) }
#endif
