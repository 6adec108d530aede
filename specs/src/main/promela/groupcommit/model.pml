/*
 * GroupCommit, step for step. Each client makes any number of calls for any position up to END, and may give up
 * following. A flush may stop short, go beyond what was asked, or fail. Each hold of the mutex is one step.
 *
 * The delay stands for all three policies: the leader may wait or not, and its wait may end at any time.
 */
#include "../common.pml"

#define NOBODY 255

mtype = { FOLLOWER, LEADER, SETTLED };

byte durable, requested, leader = NOBODY;
bool failure;
byte followers[N], length; /* oldest first */

/* Each client's node. */
byte position[N];
mtype role[N];
bool signalled[N];
byte owedBy[N];            /* 1 + the client that owes it a signal */

/* For the properties alone. */
byte flushing, onDevice;
bool deviceFailed, firstWaits;

INVARIANT OneFlushAtATime, DurableOnReturn, FailureIsFinal, NoStrandedFollower, NoNeedlessWakeup;
hidden byte at, who;

inline remove(index) {
    who = followers[index];
    length--;
    at = index;
    do :: at < length -> followers[at] = followers[at + 1]; at++ :: else -> break od;
    followers[length] = 0
}

inline promote(index, newRole) {
    remove(index);
    role[who] = newRole;
    owedBy[who] = me + 1;
    owed++
}

inline handOver() {
    if
    :: length > 0 -> promote(0, LEADER); leader = who
    :: else -> leader = NOBODY
    fi
}

inline signalAll() {
    do
    :: d_step {
        owed > 0 ->
        owed--;
        /* The successor first. A follower that has run F2 has dropped its node, so its signal goes nowhere. */
        who = NOBODY;
        EACH { WHEN(owedBy[each] == me + 1 && (who == NOBODY || role[each] == LEADER), who = each) }
        WHEN(who != NOBODY, owedBy[who] = 0; signalled[who] = true; printf("client %d: L5 signals client %d\n", me, who))
    }
    :: owed == 0 -> break
    od
}

proctype Client(byte me) {
    bool patient, thrown;
    byte calls;
    byte reached, owed;

idle:
    atomic {
        CALL_OR_STOP;
        if :: patient = true :: skip fi;
        select (reached : 1 .. END);
        position[me] = reached;
        reached = 0;
        WHEN(me == 0, firstWaits = true);
        printf("client %d: C1 asks for %d\n", me, position[me]);
        if
        :: position[me] <= durable || failure -> role[me] = SETTLED
        :: else ->
            WHEN(position[me] > requested, requested = position[me]);
            if
            :: leader == NOBODY -> leader = me; role[me] = LEADER
            :: else -> role[me] = FOLLOWER; followers[length] = me; length++; goto follow
            fi
        fi;
        goto obey
    }

follow:
    if
    :: d_step {
        signalled[me] ->
        STEP("F1 wakes");
        signalled[me] = false;
        REQUIRE(NoNeedlessWakeup, position[me] <= durable || failure || leader == me)
    }
    :: d_step {
        !patient ->
        STEP("F2 gives up");
        signalled[me] = false;
        owedBy[me] = 0;
        if
        :: role[me] == FOLLOWER ->
            each = 0;
            do :: followers[each] != me -> each++ :: else -> break od;
            remove(each)
        :: else -> skip
        fi
    }
    fi;

obey:
    if
    :: role[me] == LEADER
    :: else -> goto leave
    fi;
    if
    :: STEP("L1 waits for company, or does not")
    :: d_step { !patient -> STEP("L1 fails to count its siblings"); handOver(); role[me] = FOLLOWER };
        signalAll();
        goto leave
    fi;

flush:
    skip;
    d_step { STEP("L2 reads the requested position"); reached = requested };
    d_step {
        printf("client %d: L3 flushes up to %d\n", me, reached);
        flushing++;
        REQUIRE(OneFlushAtATime, flushing == 1);
        REQUIRE(FailureIsFinal, !deviceFailed)
    };
    atomic {
        if
        :: STEP("the flush fails"); thrown = true; deviceFailed = true
        :: skip
        :: reached > durable + 1 -> reached--
        :: reached < END -> reached++
        fi;
        WHEN(!thrown, onDevice = reached);
        flushing--
    };
    d_step {
        STEP("L4 publishes");
        each = 0;
        do
        :: each < length ->
            if
            :: thrown || position[followers[each]] <= reached -> promote(each, SETTLED)
            :: else -> each++
            fi
        :: else -> break
        od;
        if :: thrown -> failure = true :: else -> durable = reached fi;
        WHEN(thrown || position[me] <= reached, role[me] = SETTLED; handOver());
        thrown = false;
        reached = 0
    };
    signalAll();
    if
    :: role[me] == LEADER -> goto flush
    :: else
    fi;

leave:
    skip;
    d_step {
        /* A caller that is settled returns normally if it is covered, and otherwise throws the failure. */
        WHEN(role[me] == SETTLED,
             REQUIRE(DurableOnReturn, (position[me] <= durable -> position[me] <= onDevice : failure)));
        position[me] = 0; role[me] = 0; patient = false;
        WHEN(me == 0, firstWaits = false)
    };
    goto idle;

finished:
    skip
}

init {
    atomic { EACH { run Client(each) } };
#ifndef LIVENESS
end:
    ALWAYS(NoStrandedFollower, length == 0 || leader != NOBODY)
#endif
}

#ifdef LIVENESS
ltl everyCallReturns { [] (firstWaits -> <> !firstWaits) }
#endif
