/*
 * GroupCommit, step for step. Each client makes any number of calls for any position up to END, and may give up
 * following. A flush may stop short, go beyond what was asked, or fail. Each hold of the mutex is one step.
 *
 * The delay stands for all three policies: the leader may wait or not, and its wait may end at any time.
 *
 * -DMIXED makes the first one or two clients virtual threads.
 */
#include "../common.pml"

#define NOBODY 255

mtype = { FOLLOWER, LEADER, SETTLED };

#define VIRTUAL(who) ((who) < virtualClients)

byte virtualClients;
byte durable, requested, leader = NOBODY;
bool delayed;              /* a virtual leader is between L1 and L2 */
bool failure, overdue;
byte followers[N], length; /* oldest first */

/* Each client's node. */
byte position[N];
mtype role[N];
bool signalled[N];
byte owedBy[N];            /* the clients that owe it a signal, a bit each */

/* For the properties alone. */
byte flushing, onDevice, successor = NOBODY;
bool wasChosen[N];
bool deviceFailed, firstWaits;

INVARIANT OneFlushAtATime, DurableOnReturn, FailureIsFinal, NoStrandedFollower, NoWaitForACarrier, NoNeedlessWakeup;
hidden byte at, who;

inline remove(index) {
    who = followers[index];
    length--;
    at = index;
    do :: at < length -> followers[at] = followers[at + 1]; at++ :: else -> break od;
    followers[length] = 0
}

inline join(client) {
    role[client] = FOLLOWER;
    followers[length] = client;
    length++
}

/* Leaves in `who` the oldest platform thread that follows, or NOBODY. */
inline findPlatformFollower() {
    at = 0;
    do :: at < length && VIRTUAL(followers[at]) -> at++ :: else -> break od;
    who = (at < length -> followers[at] : NOBODY)
}

inline oweSignal() {
    owedBy[who] = owedBy[who] | (1 << me)
}

inline vacate() {
    leader = NOBODY;
    findPlatformFollower();
    WHEN(who == NOBODY && length > 0, who = followers[0]);
    successor = who;
    WHEN(who != NOBODY, wasChosen[who] = true; oweSignal())
}

inline takeLead() {
    leader = me;
    role[me] = LEADER;
    successor = NOBODY
}

/* A signal that comes after this goes nowhere. */
inline dropNode() {
    owedBy[me] = 0;
    signalled[me] = false;
    wasChosen[me] = false
}

/* F2. It leaves the role FOLLOWER only to one that sleeps again. */
inline look(givesUp) {
    signalled[me] = false;
    if
    :: role[me] == FOLLOWER && (leader == NOBODY || givesUp) ->
        each = 0;
        do :: followers[each] != me -> each++ :: else -> break od;
        remove(each);
        if :: leader == NOBODY -> takeLead() :: else -> role[me] = 0 fi
    :: else -> skip
    fi;
    WHEN(role[me] != FOLLOWER, dropNode())
}

/* Sends one signal at a time, the successor's first. */
inline signalAll() {
    do
    :: atomic {
        d_step {
            who = NOBODY;
            EACH { WHEN((owedBy[each] & (1 << me)) && (who == NOBODY || role[each] == FOLLOWER), who = each) }
            owes = who != NOBODY;
            WHEN(owes, owedBy[who] = owedBy[who] & ~(1 << me); signalled[who] = true;
                       printf("client %d: L5 signals client %d\n", me, who))
        };
        if :: owes -> owes = false :: else -> break fi
    }
    od
}

proctype Client(byte me) {
    bool patient, thrown, owes;
    byte calls;
    byte reached;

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
            :: leader == NOBODY -> takeLead()
            :: delayed && !VIRTUAL(me) -> STEP("C1 takes the lead from a sleeper"); delayed = false; join(leader); takeLead()
            :: else -> join(me); goto follow
            fi
        fi;
        if :: role[me] == LEADER -> goto lead :: else -> goto leave fi
    }

follow:
    atomic {
        if
        :: d_step {
            signalled[me] ->
            STEP("F1 wakes, and F2 looks");
            REQUIRE(NoNeedlessWakeup, position[me] <= durable || failure || wasChosen[me]);
            look(false)
        }
        :: d_step { !patient -> STEP("F2 gives up"); look(true) }
        fi;
        if :: role[me] == LEADER -> goto lead :: role[me] == FOLLOWER -> goto follow :: else -> goto leave fi
    }

lead:
    if
    :: d_step {
        VIRTUAL(me) && !overdue ->
        STEP("L1 waits for company, unless a platform thread follows");
        findPlatformFollower();
        delayed = who == NOBODY
    }
    :: STEP("L1 does not wait, or waits as a platform thread")
    :: d_step { !patient && !overdue -> STEP("L1 is struck by an error"); overdue = length > 0; vacate(); role[me] = 0 };
        signalAll();
        goto leave
    fi;

flush:
    if
    :: d_step { leader == me -> STEP("L2 reads the requested position"); delayed = false; overdue = false; reached = requested }
    :: leader != me -> goto follow
    fi;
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
            :: thrown || position[followers[each]] <= reached -> remove(each); role[who] = SETTLED; oweSignal()
            :: else -> each++
            fi
        :: else -> break
        od;
        if :: thrown -> failure = true :: else -> durable = reached fi;
        WHEN(thrown || position[me] <= reached, role[me] = SETTLED; vacate());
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
    atomic {
#ifdef MIXED
        if :: virtualClients = 1 :: virtualClients = 2 fi;
#endif
        EACH { run Client(each) }
    };
#ifndef LIVENESS
end:
    if
    :: ALWAYS(NoStrandedFollower,
              length == 0 || leader != NOBODY || (successor != NOBODY && (signalled[successor] || owedBy[successor])))
    :: d_step {
        length > 0 && (delayed || (successor != NOBODY && VIRTUAL(successor))) ->
        findPlatformFollower();
        REQUIRE(NoWaitForACarrier, who == NOBODY)
    }
    fi
#endif
}

#ifdef LIVENESS
ltl everyCallReturns { [] (firstWaits -> <> !firstWaits) }
#endif
