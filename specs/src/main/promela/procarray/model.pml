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

/*
 * With ANY_ORDER, O1 reads the xmins in any order, which includes that of the Java. Then nothing tells one client from
 * another, so it is enough to search the runs in which the first to take an xid is client 0, the next is client 1 and so
 * on. That holds only if each makes one call.
 */
#ifdef ANY_ORDER
#if CALLS != 1
#error ANY_ORDER needs CALLS=1
#endif
byte turn; /* apart from nextXid, or the turns would keep xids unique even if the algorithm did not */
#define MY_TURN (turn == me)
#define PASS_THE_TURN turn++
#else
#define MY_TURN true
#define PASS_THE_TURN skip
#endif

#define LEAVE if :: own != 0 -> goto leave :: else -> goto clearTheXmin fi

inline readTheCurrentSnapshot() {
    STEP("S1 reads the current snapshot");
    if
    :: currentXmin != 0 -> shown = current; lowest = currentXmin; goto advertiseTheXmin
    :: else -> goto share
    fi
}

/* Each atomic block is one step on shared memory, and the decisions that follow from it. */
proctype Client(byte me) {
    byte calls, own, shown, lowest, at, count;

idle:
    atomic {
        CALL_OR_STOP;
        if
        :: !xidLocked && MY_TURN ->
            PASS_THE_TURN;
            STEP("X1 takes the next xid"); xidLocked = true; own = nextXid; nextXid++; enlist()
        :: readTheCurrentSnapshot()
        fi
    };
    atomic { STEP("X2 advertises it"); xid[position[me]] = own; xidLocked = false; if :: goto leave :: skip fi };
    atomic { readTheCurrentSnapshot() };

advertiseTheXmin:
    atomic { STEP("S2 advertises its xmin"); xmin[me] = lowest };
    atomic {
        if /* each end adds to the set, so equal sets stand for the same object */
        :: currentXmin != 0 && current == shown -> STEP("S3 finds it still current"); use(); LEAVE
        :: else -> shown = 0; lowest = 0
        fi
    };

share:
    atomic {
        !exclusive -> sharers++;
        if
        :: currentXmin != 0 -> shown = current; lowest = currentXmin; goto unshare
        :: else
        fi
    };
    atomic { lowest = xmax; shown = BELOW(xmax); count = writerCount };

scan:
    atomic {
        if
        :: at < count -> LOWER(lowest, xid[at]); shown = shown & ~BIT(xid[at]); at++
        :: else ->
            STEP("S4 publishes a snapshot");
            REQUIRE(NoneMissing, (shown & ~ended) == 0);
            current = shown; currentXmin = lowest; at = 0; count = 0;
            goto unshare
        fi
    };
    goto scan;

unshare:
    atomic { STEP("S5 advertises its xmin"); xmin[me] = lowest; use(); sharers--; LEAVE };

leave:
    atomic { !exclusive && sharers == 0 -> exclusive = true; inUse[me] = 0 };
    atomic { STEP("E1 discards the current snapshot"); current = 0; currentXmin = 0; ended = ended | BIT(own) };
    atomic {
        STEP("E2 withdraws its xid"); xid[position[me]] = 0; WHEN(own >= xmax, xmax = own + 1);
        if :: d_step { !xidLocked -> STEP("E4 drops the idle writers"); dropIdleWriters() } :: skip fi;
        exclusive = false
    };

clearTheXmin:
    atomic {
        STEP("E3 clears its xmin"); inUse[me] = 0; xmin[me] = 0; WHEN(own != 0, returned = returned | BIT(own)); own = 0;
        WHEN(calls == CALLS, calls = 0; goto finished)
    };
    goto idle;

    FINISHED
}

#define ALL_CLIENTS (BIT(N) - 1)
#define READ_XMIN(client) LOWER(oldest, xmin[client]); read = read | BIT(client)

proctype Cleaner() {
    byte me = N, oldest, at, count, read;

    do
    :: d_step { !exclusive -> sharers++; oldest = xmax; count = writerCount };
        do
        :: d_step { at < count -> LOWER(oldest, xid[at]); at++; WHEN(at == count, at = 0; count = 0) }
#ifdef ANY_ORDER
        :: atomic {
            count == 0 && read != ALL_CLIENTS ->
            do
            :: (read & BIT(at)) == 0 -> READ_XMIN(at); at = 0; break
            :: (ALL_CLIENTS & ~read) >> (at + 1) != 0 -> at++
            od
        }
#else
        :: d_step { count == 0 && read != ALL_CLIENTS -> READ_XMIN(at); at++ }
#endif
        :: d_step {
            read == ALL_CLIENTS ->
            STEP("O1 finds the oldest xid needed");
            EACH { REQUIRE(HorizonHolds, inUse[each] == 0 || oldest <= inUse[each]) }
            WHEN(oldest > horizon, horizon = oldest);
            sharers--; oldest = 0; at = 0; read = 0
        }; break
        od
    :: break
    od;

    FINISHED
}

init {
    atomic { EACH { run Client(each) }; run Cleaner() }
}
