package needle.sdk

import android.content.Context
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.buffer
import kotlinx.coroutines.flow.channelFlow

/** An agent on the bundled model. Throws [InvalidSchemaException] for a tool that cannot be compiled. */
public suspend fun Needle(context: Context, configure: NeedleOptions.() -> Unit = {}): Needle =
    NeedleModel.bundled(context).use { Needle(it, configure) }

/** An agent on [model], which it may outlive. Throws [InvalidSchemaException] for a tool that cannot be compiled. */
public suspend fun Needle(model: NeedleModel, configure: NeedleOptions.() -> Unit = {}): Needle {
    val options = NeedleOptions().apply(configure)
    val shared = model.handle.share("agent")
    try {
        return Needle(shared, CoreAgent.open(shared, options.declarations(), options), options)
    } catch (failure: Throwable) {
        shared.close()
        throw failure
    }
}

/**
 * One conversation with a set of tools. Every function is safe on the main thread. Coroutines may share an agent, and
 * their turns queue; cancelling one stops its turn in the core.
 */
public class Needle internal constructor(
    private val model: Handle,
    private val core: CoreAgent,
    options: NeedleOptions,
) : AutoCloseable {
    private val dispatch = options.dispatcher()
    private val threads = options.threads

    @Volatile
    private var facts = options.facts

    /** The name of the kernel set in use. */
    public val kernels: String get() = core.kernels

    /** Reads a request and executes nothing. While calls are outstanding, a JSON object or array is their results. */
    public suspend fun complete(text: String, maxNewTokens: Int = MAX_NEW_TOKENS): Response =
        complete(text.toRequest(), maxNewTokens)

    internal suspend fun complete(text: ByteArray, maxNewTokens: Int) = respond(Native::complete, text, maxNewTokens)

    /** Feeds back a result for each outstanding call, in order. [ToolBuilder.handle] says what a result may be. */
    public suspend fun submit(results: List<Any?>, maxNewTokens: Int = MAX_NEW_TOKENS): Response =
        submit(jsonText(results), maxNewTokens)

    /** Feeds back results that are JSON already: an array with one for each call, or a single call's result. */
    public suspend fun submit(json: String, maxNewTokens: Int = MAX_NEW_TOKENS): Response =
        respond(Native::submit, json.encodeToByteArray(), maxNewTokens)

    /** As [complete], with the prose handed over as it is written. Each collection takes a turn. */
    public fun stream(text: String, maxNewTokens: Int = MAX_NEW_TOKENS): Flow<StreamEvent> =
        stream(Native::streamComplete, text.toRequest(), maxNewTokens)

    /** As [submit], with the prose handed over as it is written. */
    public fun streamSubmit(results: List<Any?>, maxNewTokens: Int = MAX_NEW_TOKENS): Flow<StreamEvent> =
        streamSubmit(jsonText(results), maxNewTokens)

    /** As [submit], with the prose handed over as it is written. */
    public fun streamSubmit(json: String, maxNewTokens: Int = MAX_NEW_TOKENS): Flow<StreamEvent> =
        stream(Native::streamSubmit, json.encodeToByteArray(), maxNewTokens)

    /**
     * Reads a request, executes its calls and feeds their results back. Handlers and [approve] run in the caller's
     * context, one at a time. A handler's exception becomes the result `{"error": ...}`; one from [approve] is thrown.
     *
     * @param minConfidence Nothing is executed below it.
     * @param maxSteps The most rounds of calls to execute.
     * @param approve Asked before each call. Without it, a tool that needs confirming and an amendment to a proposed
     *   call are withheld.
     */
    public suspend fun run(
        text: String,
        minConfidence: Double = 0.7,
        maxSteps: Int = 8,
        maxNewTokens: Int = MAX_NEW_TOKENS,
        approve: (suspend (Call) -> Boolean)? = null,
    ): Response {
        require(minConfidence in 0.0..1.0) { "minConfidence must be from 0 to 1, not $minConfidence" }
        requireCount("maxSteps", maxSteps)
        requireCount("maxNewTokens", maxNewTokens)
        return core.turn {
            var step = call {
                stepOf(Native.runStart(it, text.toRequest(), minConfidence, maxSteps, maxNewTokens, approve != null))
            }
            while (step !is Step.Done) {
                val reply = when (val asked = step) {
                    is Step.Approve -> jsonText(callBack { approve?.invoke(asked.call) })
                    is Step.Execute -> callBack { resultOf(asked.call) }
                    else -> error("the core streamed text within a run")
                }
                step = call { stepOf(Native.runResume(it, reply.encodeToByteArray())) }
            }
            step.response
        }
    }

    /** As [Extractor.extract], with this agent's model and facts. The conversation is left alone. */
    public suspend fun <T : Any> extract(text: String, record: RecordType<T>): T? =
        Extractor.open(model, record, facts, threads, kernels).use { it.extract(text) }

    /** Replaces the facts. The conversation goes on. */
    public suspend fun setFacts(facts: String) {
        core.setFacts(facts)
        this.facts = facts
    }

    /** Forgets the conversation. The tools and facts stay. */
    public suspend fun reset(): Unit = core.turn { call(Native::reset) }

    /** Ends the turn in progress, or else the next one, with [ErrorCode.CANCELLED]. It does not wait. */
    public fun cancel(): Unit = core.cancel()

    /**
     * Frees the agent, without waiting. Turns that have begun end with [ErrorCode.CANCELLED], and later ones throw
     * [IllegalStateException].
     */
    override fun close() {
        core.close()
        model.close()
    }

    private suspend fun respond(start: TurnFunction, input: ByteArray, maxNewTokens: Int): Response {
        requireCount("maxNewTokens", maxNewTokens)
        return core.turn { call { responseOf(output(start(it, input, maxNewTokens))) } }
    }

    // The turn never waits for the collector, so that is free to take the next one. maxNewTokens bounds the buffer.
    private fun stream(start: TurnFunction, input: ByteArray, maxNewTokens: Int): Flow<StreamEvent> {
        requireCount("maxNewTokens", maxNewTokens)
        return channelFlow<StreamEvent> {
            val response = core.turn {
                call { agent ->
                    var step = stepOf(start(agent, input, maxNewTokens))
                    while (step is Step.Text) {
                        trySend(StreamEvent.Piece(step.text))
                        step = stepOf(Native.streamNext(agent))
                    }
                    (step as Step.Done).response
                }
            }
            send(StreamEvent.Done(response))
        }.buffer(Channel.UNLIMITED)
    }

    private suspend fun resultOf(call: Call): String = try {
        jsonText(dispatch(call))
    } catch (failure: Exception) {
        currentCoroutineContext().ensureActive() // A handler's own timeout is a failure like any other.
        jsonText(mapOf("error" to (failure.message ?: failure.toString())))
    }
}

private const val MAX_NEW_TOKENS = 256

private typealias TurnFunction = (agent: Long, input: ByteArray, maxNewTokens: Int) -> ByteArray?

private fun requireCount(name: String, value: Int) = require(value >= 0) { "$name may not be negative, and is $value" }
