package needle.sdk

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.suspendCancellableCoroutine
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import kotlinx.coroutines.withContext
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext

/** One agent in the core, made safe for coroutines: turns queue, work on another thread and can be cancelled. */
internal class CoreAgent private constructor(address: Long) : AutoCloseable {
    private val handle = Handle("agent", address, Native::agentFree)
    private val queue = Mutex()
    private val busy = Any() // Facts skip the queue, so that a handler can set them, but wait for the core.
    private val callbackKey = object : CoroutineContext.Key<CoroutineContext.Element> {}

    val kernels = Native.agentKernels(address)

    /** Has the agent to itself. Closing the agent cancels a turn that has begun, even one that is queued. */
    suspend fun <T> turn(block: suspend Turn.() -> T): T {
        check(currentCoroutineContext()[callbackKey] == null) {
            "a handler or an approval hook cannot take a turn on the agent that is waiting for it"
        }
        return handle.use { address -> queue.withLock { Turn(address).block() } }
    }

    suspend fun setFacts(facts: String) = handle.use { address ->
        withContext(Dispatchers.IO) {
            synchronized(busy) { checked { Native.setFacts(address, facts.encodeToByteArray(), it) } }
        }
    }

    fun cancel() = handle.ifOpen(Native::cancel)

    override fun close() = handle.close(Native::cancel)

    inner class Turn(private val address: Long) {
        /** Makes a blocking call to the core, which stops early if the coroutine is cancelled. */
        suspend fun <T> call(block: (agent: Long) -> T): T = withContext(Dispatchers.IO) {
            suspendCancellableCoroutine { continuation ->
                val interruption = Interruption(address)
                continuation.invokeOnCancellation { interruption.fire() }
                val result = runCatching {
                    synchronized(busy) {
                        if (handle.closed) Native.cancel(address)
                        block(address)
                    }
                }
                interruption.disarm()
                continuation.resumeWith(result)
            }
        }

        /** Runs the app's code, marked so that a turn from within it fails and does not wait for ever. */
        suspend fun <T> callBack(block: suspend () -> T): T =
            withContext(object : AbstractCoroutineContextElement(callbackKey) {}) { block() }
    }

    /** Cancels one call and no other, however the two race. */
    private class Interruption(private val address: Long) {
        private var armed = true
        private var fired = false

        @Synchronized
        fun fire() {
            fired = armed
            if (armed) Native.cancel(address)
        }

        @Synchronized
        fun disarm() {
            armed = false
            if (fired) Native.cancelClear(address)
        }
    }

    companion object {
        suspend fun open(model: Handle, tools: String, options: NeedleOptions): CoreAgent = model.use { reader ->
            val generator = options.generator?.handle ?: return create(reader, 0, tools, options)
            generator.use { create(reader, it, tools, options) }
        }

        private suspend fun create(reader: Long, generator: Long, tools: String, options: NeedleOptions) = opening {
            require(options.threads >= 1) { "threads must be at least 1, not ${options.threads}" }
            require(options.cacheBytes >= 1) { "cacheBytes must be at least 1, not ${options.cacheBytes}" }
            val agent = constructed { address, message ->
                Native.agentCreate(
                    reader,
                    generator,
                    tools.toRequest(),
                    options.facts.encodeToByteArray(),
                    options.toolIndex?.path.orEmpty().encodeToByteArray(),
                    options.kernels.orEmpty().encodeToByteArray(),
                    options.cacheBytes,
                    options.threads,
                    options.temperature,
                    options.seed,
                    address,
                    message,
                )
            }
            CoreAgent(agent)
        }
    }
}
