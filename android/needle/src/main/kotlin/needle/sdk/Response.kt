package needle.sdk

import org.json.JSONObject

/** What a turn came to. `toString()` gives the core's JSON envelope. */
public sealed class Response(private val envelope: JSONObject) {
    /** The proposed calls, in spoken order. Empty unless this is [Calls]. */
    public val calls: List<Call> = envelope.getJSONArray("function_calls").mapObjects(::callOf)

    /** Calls that were understood and not proposed, so that the app can ask for what is missing. */
    public val withheld: List<Withheld> = envelope.getJSONArray("withheld").mapObjects(::withheldOf)

    /** After [Needle.run], what each executed call returned. */
    public val results: List<Any?> = envelope.optJSONArray("results")?.toPlain().orEmpty()

    /** The chance that the whole response is right. Null for prose, and for weights that are not calibrated. */
    public val confidence: Double? get() = if (envelope.isNull("confidence")) null else envelope.getDouble("confidence")

    /** What the model used: `'ten minutes' → minutes 10`. */
    public val reasoning: String get() = envelope.getString("reasoning")

    public val modelName: String get() = envelope.getJSONObject("model").getString("name")
    public val modelVersion: String get() = envelope.getJSONObject("model").getString("version")
    public val usage: Usage get() = usageOf(envelope)

    /** One or more [calls] are proposed. */
    public class Calls internal constructor(envelope: JSONObject) : Response(envelope) {
        /** Whether they correct the previous turn's calls, and do not add to them. */
        public val amends: Boolean = envelope.getBoolean("amends")

        /** For each call, where each argument came from. */
        public val evidence: List<Map<String, Evidence>> by lazy {
            envelope.getJSONArray("evidence").mapObjects { call ->
                call.mapMembers { evidenceOf(call.getJSONObject(it)) }
            }
        }
    }

    /** No tool serves the request, or every call was [withheld]. */
    public class Refusal internal constructor(envelope: JSONObject) : Response(envelope)

    /** Results came back, and nothing is left to call. */
    public class Respond internal constructor(envelope: JSONObject) : Response(envelope)

    /** What the generator wrote. */
    public sealed class Prose(envelope: JSONObject) : Response(envelope) {
        public val text: String = envelope.getString("text")
    }

    /** Prose from an agent with a tool that allows text. */
    public class Text internal constructor(envelope: JSONObject) : Prose(envelope)

    /** Prose from an agent with no tools. */
    public class Answer internal constructor(envelope: JSONObject) : Prose(envelope)

    /** The turn could not be interpreted. The agent stays usable. */
    public class Failure internal constructor(envelope: JSONObject) : Response(envelope) {
        public val code: ErrorCode = envelope.getEnum("error_code", ErrorCode.entries)
        public val message: String = envelope.getString("error")
    }

    override fun toString(): String = envelope.toString()
}

public enum class ErrorCode { PARSE_ERROR, INVALID_UTF8, INPUT_TOO_LARGE, NO_GENERATOR, CANCELLED, OUT_OF_MEMORY }

/** An argument is a `String`, `Long`, `Double`, `Boolean`, `List`, `Map` or null. */
public data class Call(val name: String, val arguments: Map<String, Any?>)

/** A call with its [arguments] so far, and the [fields] that held it back. */
public data class Withheld(
    val name: String,
    val arguments: Map<String, Any?>,
    val reason: Reason,
    val fields: List<String>,
) {
    public enum class Reason { MISSING_ARGUMENT, INVALID_ARGUMENT, AMBIGUOUS, NEGATED, LOW_CONFIDENCE, DECLINED }
}

/** The words behind an argument. [utf8Range] is their place in the source's UTF-8 bytes, and null for a tool result. */
public data class Evidence(val source: Source, val text: String, val utf8Range: IntRange?, val probability: Double) {
    public enum class Source { REQUEST, EARLIER_TURN, TOOL_RESULT, FACT }
}

/** What a turn cost. The rates are tokens a second, and [peakRamMb] is the whole process's. */
public data class Usage(
    val inputTokens: Int,
    val outputTokens: Int,
    val latencyMs: Double,
    val prefillTps: Double,
    val decodeTps: Double,
    val peakRamMb: Double,
)

/** A stream is any number of pieces, then one [Done]. */
public sealed interface StreamEvent {
    /** The next whole characters of the prose. */
    public data class Piece(val text: String) : StreamEvent

    public data class Done(val response: Response) : StreamEvent
}

internal fun responseOf(envelope: JSONObject): Response = when (val type = envelope.getString("type")) {
    "call" -> Response.Calls(envelope)
    "refuse" -> if (envelope.getBoolean("success")) Response.Refusal(envelope) else Response.Failure(envelope)
    "respond" -> Response.Respond(envelope)
    "text" -> Response.Text(envelope)
    "answer" -> Response.Answer(envelope)
    else -> error("the core gave a response of type $type")
}

internal fun callOf(json: JSONObject) = Call(json.getString("name"), json.getJSONObject("arguments").toPlain())

private fun withheldOf(json: JSONObject): Withheld {
    val (name, arguments) = callOf(json)
    val fields = json.getJSONArray("fields").toPlain().map { it as String }
    return Withheld(name, arguments, json.getEnum("reason", Withheld.Reason.entries), fields)
}

private fun evidenceOf(json: JSONObject) = Evidence(
    source = json.getEnum("source", Evidence.Source.entries),
    text = json.getString("text"),
    utf8Range = if (json.has("start")) json.getInt("start") until json.getInt("end") else null,
    probability = json.getDouble("probability"),
)

private fun usageOf(envelope: JSONObject): Usage {
    val usage = envelope.getJSONObject("usage")
    return Usage(
        inputTokens = usage.getInt("input_tokens"),
        outputTokens = usage.getInt("output_tokens"),
        latencyMs = usage.getDouble("latency_ms"),
        prefillTps = envelope.getDouble("prefill_tps"),
        decodeTps = envelope.getDouble("decode_tps"),
        peakRamMb = envelope.getDouble("peak_ram_mb"),
    )
}
