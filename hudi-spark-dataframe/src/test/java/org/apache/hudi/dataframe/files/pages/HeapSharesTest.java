package org.apache.hudi.dataframe.files.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class HeapSharesTest {
    private final HeapShares shares = new HeapShares(100, 110);

    @Test
    void aThreadWaitsOnlyWhileThereIsNoRoom() throws Exception {
        assertThat(shares.take(60)).isTrue();
        FutureTask<Boolean> fits = untilItWaitsOrEnds(() -> shares.take(40));
        FutureTask<Boolean> tooMuch = untilItWaitsOrEnds(() -> shares.take(1));
        assertThat(fits).isDone();
        assertThat(tooMuch).isNotDone();

        shares.release();

        assertThat(tooMuch.get()).isTrue();
    }

    @Test
    void ofTwoThatWouldWaitForEachOtherOneGoesOnUpToTheCapacity() throws Exception {
        assertThat(shares.take(40)).isTrue();
        FutureTask<Boolean> other = untilItWaitsOrEnds(() -> shares.take(40) && shares.take(30));

        assertThat(shares.take(25)).isTrue();
        assertThat(shares.take(25)).isFalse();
        shares.release();

        assertThat(other.get()).isTrue();
    }

    @Test
    void aThreadAloneNeverWaits() throws Exception {
        assertThat(shares.take(90) && shares.take(80)).isTrue();
    }

    private static FutureTask<Boolean> untilItWaitsOrEnds(Callable<Boolean> work) throws InterruptedException {
        FutureTask<Boolean> result = new FutureTask<>(work);
        Thread thread = new Thread(result);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            thread.join(5);
        }
        return result;
    }
}
