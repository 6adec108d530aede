package io.latchwork.groupclog;

import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class PageCacheCheck {
    @Test
    void aPageIsUsedWhileItIsEvictedOrCopied() {
        Model.of(StatusClients.class)
                .scripts("read:0 | read:5", "commit:1 | read:5", "commit:5 | read:0", "commit:1 | checkpoint")
                .options(checker -> checker.spuriousWakeUps(0).weakFailures(0).clockJumps(0))
                .bounded(2);
    }
}
