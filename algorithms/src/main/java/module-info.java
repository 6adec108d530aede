/** PostgreSQL's concurrency algorithms, each usable alone. Needs nothing but the JDK at run time. */
module io.latchwork {
    requires static org.jspecify;

    exports io.latchwork;
    exports io.latchwork.groupcommit;
    exports io.latchwork.lazyvxid;
    exports io.latchwork.lockmanager;
    exports io.latchwork.lwlock;
    exports io.latchwork.waituntilfree;
}
