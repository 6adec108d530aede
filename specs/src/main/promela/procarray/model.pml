/*
 * ProcArray over the specifications of LWLock and GroupUpdate, without subxids. A client's transaction may take an xid
 * and a snapshot, in that order. One more process asks for the oldest xid needed, again and again. Scans go entry by
 * entry. A set of xids is a bit for each, and a snapshot is the set that it shows as finished.
 *
 * ProcArray.protocol takes the list of writers as a set. This model has its positions, which move when it is compacted.
 */
#include "../common.pml"

#define BIT(x) (1 << (x))
#define BELOW(x) (BIT(x) - 2)
#define LOWER(a, b) WHEN((b) != 0 && (b) < a, a = (b))

#define NOT_LISTED 255

byte xmin[N];
byte xid[N], writers[N], writerCount; /* by position */
byte position[N] = NOT_LISTED;        /* by client */
byte nextXid = 1, xmax = 1;
bool xidLocked, exclusive;
byte sharers;
byte current, currentXmin; /* there is none if currentXmin is 0 */

/* For the properties alone. */
byte ended, returned, inUse[N], horizon;

INVARIANT NoneMissing, ExactSnapshot, GoneOnReturn, HorizonHolds;

inline use() {
    REQUIRE(ExactSnapshot, shown == ended);
    REQUIRE(GoneOnReturn, (returned & ~shown) == 0);
    REQUIRE(HorizonHolds, horizon <= lowest);
    inUse[me] = lowest; shown = 0; lowest = 0
}

hidden byte place;

inline enlist() {
    WHEN(position[me] == NOT_LISTED, position[me] = writerCount; writers[writerCount] = me; writerCount++)
}

/* With both locks held, so nobody else reads or writes the list. */
inline dropIdleWriters() {
    place = writerCount;
    do
    :: place > 0 ->
        place--;
        if
        :: xid[place] == 0 ->
            writerCount--;
            position[writers[writerCount]] = place;
            position[writers[place]] = NOT_LISTED;
            xid[place] = xid[writerCount]; xid[writerCount] = 0;
            writers[place] = writers[writerCount]; writers[writerCount] = 0
        :: else
        fi
    :: else -> break
    od;
    skip /* a loop cannot end a d_step */
}

proctype Client(byte me) {
    byte calls, own, shown, lowest, at, count;

idle:
    atomic { CALL_OR_STOP }
    if
    :: skip
    :: d_step { !xidLocked -> STEP("X1 takes the next xid"); xidLocked = true; own = nextXid; nextXid++; enlist() };
        d_step { STEP("X2 advertises it"); xid[position[me]] = own; xidLocked = false }
    fi;

    if
    :: own != 0 -> goto leave
    :: d_step { STEP("S1 reads the current snapshot"); shown = current; lowest = currentXmin }
    fi;
    if
    :: lowest != 0 ->
        d_step { STEP("S2 advertises its xmin"); xmin[me] = lowest };
        if /* each end adds to the set, so equal sets stand for the same object */
        :: d_step { currentXmin != 0 && current == shown -> STEP("S3 finds it still current"); use() }; goto leave
        :: else
        fi
    :: else
    fi;
    d_step { !exclusive -> sharers++; shown = current; lowest = currentXmin };
    if
    :: lowest == 0 ->
        d_step { lowest = xmax; shown = BELOW(xmax); count = writerCount };
        do
        :: d_step { at < count -> LOWER(lowest, xid[at]); shown = shown & ~BIT(xid[at]); at++ }
        :: else -> break
        od;
        skip;
        d_step {
            STEP("S4 publishes a snapshot");
            REQUIRE(NoneMissing, (shown & ~ended) == 0);
            current = shown; currentXmin = lowest; at = 0; count = 0
        }
    :: else
    fi;
    d_step { STEP("S5 advertises its xmin"); xmin[me] = lowest; use(); sharers-- };

leave:
    if
    :: own != 0 ->
        d_step { !exclusive && sharers == 0 -> exclusive = true; inUse[me] = 0 };
        d_step { STEP("E1 discards the current snapshot"); current = 0; currentXmin = 0; ended = ended | BIT(own) };
        atomic {
            d_step { STEP("E2 withdraws its xid"); xid[position[me]] = 0; WHEN(own >= xmax, xmax = own + 1) };
            if :: d_step { !xidLocked -> STEP("E4 drops the idle writers"); dropIdleWriters() } :: skip fi;
            exclusive = false
        }
    :: else
    fi;
    d_step { STEP("E3 clears its xmin"); inUse[me] = 0; xmin[me] = 0; WHEN(own != 0, returned = returned | BIT(own)); own = 0 };
    goto idle;

finished:
    skip
}

proctype Cleaner() {
    byte me = N, oldest, at, count;

    do
    :: d_step { !exclusive -> sharers++; oldest = xmax; count = writerCount };
        do
        :: d_step { at < count -> LOWER(oldest, xid[at]); at++ }
        :: d_step { at == count -> at = 0; count = 0 }; break
        od;
        do
        :: d_step { at < N -> LOWER(oldest, xmin[at]); at++ }
        :: else -> break
        od;
        skip;
        d_step {
            STEP("O1 finds the oldest xid needed");
            EACH { REQUIRE(HorizonHolds, inUse[each] == 0 || oldest <= inUse[each]) }
            WHEN(oldest > horizon, horizon = oldest);
            sharers--; oldest = 0; at = 0
        }
    :: break
    od
}

init {
    atomic { EACH { run Client(each) }; run Cleaner() }
}
