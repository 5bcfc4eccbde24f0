package needle.sdk

/** Compiles [record] once, for many passages. [facts] gives the date that "next Friday" counts from, for instance. */
public suspend fun <T : Any> Extractor(
    model: NeedleModel,
    record: RecordType<T>,
    facts: String = "",
    threads: Int = 1,
): Extractor<T> = Extractor.open(model.handle, record, facts, threads, kernels = null)

/** Fills one kind of record from passages. Coroutines may share it, and their turns queue. */
public class Extractor<out T : Any> private constructor(
    private val core: CoreAgent,
    private val record: RecordType<T>,
) : AutoCloseable {
    /** The record that [text] gives, or null if it gives none. Throws [ExtractionException] if it cannot be read. */
    public suspend fun extract(text: String): T? {
        val response = core.turn { call { responseOf(output(Native.extract(it, text.toRequest()))) } }
        if (response is Response.Failure) throw ExtractionException(response.code, response.message)
        return response.calls.firstOrNull()?.let { record.build(it.arguments) }
    }

    /** Frees it, without waiting. An extraction that has begun fails with [ErrorCode.CANCELLED]. */
    override fun close(): Unit = core.close()

    internal companion object {
        suspend fun <T : Any> open(
            model: Handle,
            record: RecordType<T>,
            facts: String,
            threads: Int,
            kernels: String?,
        ): Extractor<T> {
            val options = NeedleOptions()
            options.facts = facts
            options.threads = threads
            options.kernels = kernels
            return Extractor(CoreAgent.open(model, record.declaration, options), record)
        }
    }
}
