/* Broken on purpose, in each of the three ways that a model can be. Every check of it must fail. */
#include "../common.pml"

byte count, finished;
bool ready;

INVARIANT NoLostUpdate;

active [N] proctype Client() {
#if defined(RACE)
    byte seen;
    seen = count;
    count = seen + 1;
    finished++;
    REQUIRE(NoLostUpdate, finished < N || count == N)
#elif defined(DEADLOCK)
    ready
#else
    do :: count = 1 - count od
#endif
}

#ifdef LIVENESS
ltl getsReady { <> ready }
#endif
