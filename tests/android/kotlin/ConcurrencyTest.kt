package needle.sdk

import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.job
import kotlinx.coroutines.launch
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.junit.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertIs
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue

class ConcurrencyTest {
    /** The first turn reads every one of these, which takes far longer than a test needs to interrupt it. */
    private fun NeedleOptions.catalogue() = repeat(4000) { tool("tool_$it", "Does the chore that has the number $it.") }

    private suspend fun awaitNativeCall(): Thread {
        while (true) {
            for ((thread, stack) in Thread.getAllStackTraces()) {
                if ("needle.sdk.Native.complete" in stack.firstOrNull().toString()) return thread
            }
            yield()
        }
    }

    private fun askAboutOslo(agent: Long) = responseOf(output(Native.complete(agent, OSLO.toRequest(), 0)))

    private fun assertCancelled(response: Response) =
        assertEquals(ErrorCode.CANCELLED, assertIs<Response.Failure>(response).code)

    @Test
    fun `eight agents on one model give the serial results while another is closed mid-call`() = test {
        val requests = "Oslo Paris Lima Cairo Perth Quito Seoul Dakar".split(" ").map { "what's the weather in $it" }

        suspend fun ask(request: String) = Needle(baseModel) { weather() }.use { agent ->
            List(3) { agent.complete(request).let { it.calls to it.confidence } }
        }
        val serial = requests.map { ask(it) }
        val doomed = Needle(baseModel) { catalogue() }
        val interrupted = async { doomed.complete(OSLO) }
        awaitNativeCall()
        val parallel = requests.map { async(Dispatchers.Default) { ask(it) } }
        doomed.close()
        assertCancelled(interrupted.await())
        assertEquals(serial, parallel.awaitAll())
        assertEquals(osloCalls, serial.first().first().first)
    }

    @Test
    fun `closing ends running and queued turns, and refuses later ones`() = withAgent({ catalogue() }) { agent ->
        val turns = List(3) { async(start = UNDISPATCHED) { agent.complete(OSLO) } }
        assertNotEquals(Thread.currentThread(), awaitNativeCall())
        repeat(2) { agent.close() }
        agent.cancel()
        turns.awaitAll().forEach(::assertCancelled)
        assertFailsWith<IllegalStateException> { agent.complete(OSLO) }
        assertFailsWith<IllegalStateException> { agent.setFacts("") }
    }

    @Test
    fun `closing from a handler keeps its result and executes no more`() = test {
        lateinit var agent: Needle
        agent = Needle(baseModel) { weather { "sunny".also { agent.close() } } }
        val response = agent.run("$OSLO and what's the weather in Madrid", 0.0)
        assertCancelled(response)
        assertEquals(listOf("sunny"), response.results)
    }

    @Test
    fun `cancel ends the turn in progress`() = withAgent({ catalogue() }) { agent ->
        val turn = async { agent.complete(OSLO) }
        awaitNativeCall()
        agent.cancel()
        assertCancelled(turn.await())
    }

    @Test
    fun `cancelling a coroutine reaches the core`() = test {
        val options = NeedleOptions().apply { catalogue() }
        CoreAgent.open(baseModel.handle, options.declarations(), options).use { core ->
            lateinit var response: Response
            val turn = launch { core.turn { call { response = askAboutOslo(it) } } }
            awaitNativeCall()
            turn.cancelAndJoin()
            assertCancelled(response)
        }
    }

    @Test
    fun `a cancellation that comes too late spares the next turn`() = test {
        val options = NeedleOptions().apply { weather() }
        CoreAgent.open(baseModel.handle, options.declarations(), options).use { core ->
            launch {
                val job = coroutineContext.job
                core.turn { call { job.cancel() } }
            }.join()
            assertEquals(osloCalls, core.turn { call(::askAboutOslo) }.calls)
        }
    }

    @Test
    fun `coroutines that share an agent take turns`() = withAgent({ weather { it.also { yield() } } }) { agent ->
        val cities = listOf("Oslo", "Paris", "Madrid", "London")
        val runs = cities.map { async(Dispatchers.Default) { agent.run("what's the weather in $it", 0.0) { true } } }
        assertEquals(cities, runs.awaitAll().flatMap { it.results })
    }

    @Test
    fun `handlers and the hook run on the caller's thread`() {
        val threads = mutableListOf<Thread>()
        withAgent({ weather { threads += Thread.currentThread() } }) { agent ->
            agent.run(OSLO, 0.0) { threads.add(Thread.currentThread()) }
            assertEquals(List(2) { Thread.currentThread() }, threads)
        }
    }

    @Test
    fun `cancelling a run cancels its handler, and the agent goes on`() {
        val entered = CompletableDeferred<Unit>()
        withAgent({ weather { if (entered.complete(Unit)) awaitCancellation() } }) { agent ->
            val run = async { agent.run(OSLO, 0.0) }
            entered.await()
            run.cancelAndJoin()
            assertTrue(run.isCancelled)
            assertEquals(osloCalls, agent.complete(OSLO).calls)
        }
    }

    @Test
    fun `a handler's own timeout is an error result`() =
        withAgent({ weather { withTimeout(1) { awaitCancellation() } } }) {
            assertContains(it.run(OSLO, 0.0).results.single().toString(), "error=Timed out")
        }

    @Test
    fun `the hook's exception is thrown, and nothing is executed`() {
        var executions = 0
        withAgent({ weather { executions++ } }) { agent ->
            assertFailsWith<ArithmeticException> { agent.run(OSLO, 0.0) { throw ArithmeticException() } }
            assertEquals(0, executions)
            assertEquals(osloCalls, agent.complete(OSLO).calls)
        }
    }

    @Test
    fun `a handler may set facts, and cannot deadlock its agent`() = test {
        lateinit var agent: Needle
        agent = Needle(baseModel) {
            weather {
                agent.setFacts("location: garage")
                agent.complete(OSLO)
            }
        }
        assertContains(agent.use { it.run(OSLO, 0.0) }.results.single().toString(), "cannot take a turn")
    }
}
