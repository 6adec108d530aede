/* Two models that are written by hand and not proved: CACHE is PageBank, and TREE is CommitLog over its specification. */
#include "../common.pml"

#define ME (1 << me)

#ifdef CACHE
/*
 * One slot for two pages, each with one xid for each client. A client commits its xid, reads a page or takes a
 * checkpoint, and any write may fail. A hold of the bank's lock is one step. A set of xids is a bit for each client.
 *
 * With ONE_XID, only the xids of client 0 are in those sets, though all clients act as before. That finds the same
 * failures, because the clients are alike, no decision looks at a set of xids, and each invariant is about one bit at a time.
 * Nothing checks those three, so an edit must keep them true. The searches without ONE_XID do not rely on them.
 */
#define EMPTY 2

#ifdef ONE_XID
#define MY_XID (me == 0)
#else
#define MY_XID ME
#endif

byte stored[2], flushed[2];
byte slot = EMPTY, cached, unflushed; /* the page in the slot, its xids, and those whose records it waits for */
bool dirty, ioLocked;
byte moving = EMPTY, moved, movedLog; /* the same for the page or the copy that is being written */
byte attached;                        /* readers whose page is still in the slot */
byte left[N];                         /* what a reader's page held when it left */

/* For the properties alone. */
byte committed[2];

INVARIANT NothingLost, LogFirst, FreshRead;

#define KEPT(p) (stored[p] | (slot == p && dirty -> cached : 0) | (moving == p -> moved : 0))

inline change() {
    STEP("P2 commits its xid");
    cached = cached | MY_XID; unflushed = unflushed | MY_XID; dirty = true; committed[page] = committed[page] | MY_XID
}

inline writeOut() {
    flushed[moving] = flushed[moving] | movedLog;
    if
    :: d_step { REQUIRE(LogFirst, (moved & ~flushed[moving]) == 0); stored[moving] = moved }
    :: d_step { STEP("fails to write"); failed = true }
    fi
}

inline settle() {
    moving = EMPTY; moved = 0; movedLog = 0;
    REQUIRE(NothingLost, KEPT(0) == committed[0] && KEPT(1) == committed[1])
}

proctype Client(byte me) {
    byte calls, page, before, fresh;
    bool writer, failed;

idle:
    atomic {
        page = 0; before = 0; writer = false; failed = false;
        CALL_OR_STOP;
        if :: page = 1 :: skip fi;
        before = committed[page];
        if :: writer = true; before = 0 :: skip :: goto checkpoint fi
    }
    if
    :: d_step { slot == page && writer -> change() }; goto idle
    :: d_step { slot == page && !writer -> attached = attached | ME }; goto read
    :: slot != page
    fi;

    d_step { !ioLocked -> STEP("P3 takes the I/O lock and looks again"); ioLocked = true };
    if
    :: slot == page
    :: else ->
        d_step { STEP("P4 reads its page"); fresh = stored[page] };
        d_step {
            STEP("P5 empties the slot");
            EACH { WHEN((attached & (1 << each)) != 0, left[each] = cached) }
            WHEN(dirty, moving = slot; moved = cached; movedLog = unflushed);
            attached = 0; slot = EMPTY; cached = 0; unflushed = 0; dirty = false
        };
        WHEN(moving != EMPTY, STEP("P6 writes the victim"); writeOut());
        d_step {
            STEP("P7 fills the slot");
            if
            :: failed -> slot = moving; cached = moved; unflushed = movedLog; dirty = true
            :: else -> slot = page; cached = fresh
            fi;
            fresh = 0;
            settle()
        }
    fi;
    if
    :: failed -> ioLocked = false; goto idle
    :: d_step { !failed && writer -> change() }; ioLocked = false; goto idle
    :: d_step { !failed && !writer -> attached = attached | ME; ioLocked = false }
    fi;

read:
    skip;
    d_step {
        STEP("P1 reads");
        fresh = ((attached & ME) != 0 -> cached : left[me]);
        REQUIRE(FreshRead, (before & ~fresh) == 0 && (fresh & ~committed[page]) == 0);
        attached = attached & ~ME; left[me] = 0; fresh = 0
    };
    goto idle;

checkpoint:
    skip;
    d_step { !ioLocked -> ioLocked = true };
    d_step { WHEN(dirty, STEP("P8 copies"); moving = slot; moved = cached; movedLog = unflushed; dirty = false) };
    WHEN(moving != EMPTY, writeOut());
    d_step {
        if
        :: failed -> dirty = true
        :: else -> REQUIRE(NothingLost, (before & ~stored[page]) == 0)
        fi;
        settle();
        ioLocked = false
    };
    goto idle;

    FINISHED
}
#endif

#ifdef TREE
/*
 * Client 0 commits or aborts xid 0 with its subxids 1 and 2, all on different pages. An I/O error may stop it before any
 * write, and it then starts again. The others call didCommit for any of the three.
 */
#define IN_PROGRESS 0
#define COMMITTED 1
#define ABORTED 2
#define SUB_COMMITTED 3
#define IS_FINAL(x) (status[x] == COMMITTED || status[x] == ABORTED)

byte status[3];
bool noted;

INVARIANT FinalStays, TreeIsAtomic;

inline set(x, next) {
    if
    :: d_step { REQUIRE(FinalStays, !IS_FINAL(x) || status[x] == next); status[x] = next }
    :: STEP("meets an I/O error"); goto attempt
    fi
}

proctype Client(byte me) {
    byte calls, x, seen, outcome;
    bool before;

    if :: me != 0 -> goto idle :: else fi;
attempt:
    if :: outcome != ABORTED -> outcome = COMMITTED :: status[0] != COMMITTED -> outcome = ABORTED fi;
    if
    :: outcome == COMMITTED ->
        STEP("T1 notes the tree"); noted = true;
        WHEN(!IS_FINAL(1), STEP("T2 marks a subxid"); set(1, SUB_COMMITTED));
        WHEN(!IS_FINAL(2), STEP("T2 marks a subxid"); set(2, SUB_COMMITTED))
    :: else
    fi;
    STEP("T3 sets the top xid"); set(0, outcome);
    STEP("T4 sets a subxid"); set(1, outcome);
    STEP("T4 sets a subxid"); set(2, outcome);
    STEP("T5 drops the note"); noted = false;
    goto finished;

idle:
    atomic { CALL_OR_STOP; if :: x = 0 :: x = 1 :: x = 2 fi; before = status[0] == COMMITTED }
    seen = status[x];
    if
    :: seen == SUB_COMMITTED -> if :: noted -> seen = status[0] :: else -> seen = status[x] fi
    :: else
    fi;
    atomic {
        REQUIRE(TreeIsAtomic, (seen == COMMITTED -> status[0] == COMMITTED : !before));
        x = 0; seen = 0; before = false
    }
    goto idle;

    FINISHED
}
#endif

init {
    atomic { EACH { run Client(each) } }
}
