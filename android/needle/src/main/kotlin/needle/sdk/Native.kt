package needle.sdk

import org.json.JSONObject

/**
 * needle.h, through needle_jni.c. A function that returns an `Int` gives a status, for [checked]; one that returns
 * bytes gives JSON, for [output].
 */
internal object Native {
    init {
        System.loadLibrary("needle_jni")
    }

    external fun modelOpen(path: ByteArray, address: LongArray, message: ByteArray): Int

    external fun modelOpenDescriptor(
        descriptor: Int,
        offset: Long,
        length: Long,
        address: LongArray,
        message: ByteArray,
    ): Int

    external fun modelDescribe(model: Long): ByteArray?

    external fun modelClose(model: Long)

    external fun agentCreate(
        model: Long,
        generator: Long,
        tools: ByteArray,
        facts: ByteArray,
        indexPath: ByteArray,
        kernels: ByteArray,
        cacheBytes: Int,
        threads: Int,
        temperature: Double,
        seed: Long,
        address: LongArray,
        message: ByteArray,
    ): Int

    external fun agentFree(agent: Long)

    external fun agentKernels(agent: Long): String

    external fun setFacts(agent: Long, facts: ByteArray, message: ByteArray): Int

    external fun reset(agent: Long)

    external fun cancel(agent: Long)

    external fun cancelClear(agent: Long)

    external fun complete(agent: Long, text: ByteArray, maxNewTokens: Int): ByteArray?

    external fun submit(agent: Long, results: ByteArray, maxNewTokens: Int): ByteArray?

    external fun extract(agent: Long, text: ByteArray): ByteArray?

    external fun streamComplete(agent: Long, text: ByteArray, maxNewTokens: Int): ByteArray?

    external fun streamSubmit(agent: Long, results: ByteArray, maxNewTokens: Int): ByteArray?

    external fun streamNext(agent: Long): ByteArray?

    external fun runStart(
        agent: Long,
        text: ByteArray,
        minConfidence: Double,
        maxSteps: Int,
        maxNewTokens: Int,
        askApproval: Boolean,
    ): ByteArray?

    external fun runResume(agent: Long, reply: ByteArray): ByteArray?
}

// needle_error.message and needle_status.
private const val MESSAGE_BYTES = 512
private const val OK = 0
private const val INVALID_ARGUMENT = 2
private const val INVALID_SCHEMA = 3
private const val INVALID_MODEL = 4
private const val IO_ERROR = 5

/** Turns a status and its message into an exception. */
internal fun checked(call: (message: ByteArray) -> Int) {
    val buffer = ByteArray(MESSAGE_BYTES)
    val status = call(buffer)
    if (status == OK) return
    val message = buffer.decodeToString(endIndex = buffer.indexOf(0))
    throw when (status) {
        INVALID_ARGUMENT -> IllegalArgumentException(message)
        INVALID_SCHEMA -> InvalidSchemaException(message)
        INVALID_MODEL -> InvalidModelException(message)
        IO_ERROR -> FileAccessException(message)
        else -> OutOfMemoryError(message)
    }
}

/** The address of what [call] constructs. */
internal fun constructed(call: (address: LongArray, message: ByteArray) -> Int): Long =
    LongArray(1).also { address -> checked { call(address, it) } }.single()

internal fun output(json: ByteArray?): JSONObject =
    JSONObject(checkNotNull(json) { "the core refused the call" }.decodeToString())

/** A request with a lone surrogate has no UTF-8. The core gets a byte that it reports as INVALID_UTF8. */
internal fun String.toRequest(): ByteArray = try {
    encodeToByteArray(throwOnInvalidSequence = true)
} catch (_: CharacterCodingException) {
    byteArrayOf(0xFF.toByte())
}
