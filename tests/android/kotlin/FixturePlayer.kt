package needle.sdk

import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import org.json.JSONArray
import org.json.JSONObject
import java.io.File

/**
 * Plays the cases in one file, as scripts/fixtures_json.py spells them out, and writes their outcomes to another, for
 * tests/python/contract.py to judge. An outcome is built from the typed response, so it shows what an app would see.
 */
fun main(arguments: Array<String>) = runBlocking {
    val (cases, outcomes) = arguments.map(::File)
    outcomes.writeText(jsonText(JSONArray(cases.readText()).mapObjects { FixturePlayer(it).play() }))
}

private class FixturePlayer(private val case: JSONObject) {
    private var handlers: JSONObject? = null
    private val executed = mutableListOf<Call>()

    suspend fun play(): List<Map<String, Any?>> {
        val agent = try {
            Needle(baseModel) {
                jsonTools(case.getString("tools"), ::handle)
                facts = case.getString("system")
                if (case.getBoolean("generator")) generator = testGenerator
            }
        } catch (refusal: InvalidSchemaException) {
            return listOf(mapOf("error" to refusal.message))
        }
        return agent.use {
            listOf(mapOf("kernels" to agent.kernels)) + case.getJSONArray("steps").mapObjects { take(agent, it) }
        }
    }

    private suspend fun take(agent: Needle, step: JSONObject): Map<String, Any?> {
        val tokens = step.optInt("max_new_tokens", 256)
        val verbs = listOf("query", "query_hex", "submit", "run", "extract", "facts", "reset", "cancel")
        val verb = verbs.single(step::has)
        val text = step.getString(verb)
        if (step.optBoolean("stream")) {
            return drain(if (verb == "query") agent.stream(text, tokens) else agent.streamSubmit(text, tokens))
        }
        when (verb) {
            "query" -> return envelope(agent.complete(text, tokens))
            "query_hex" -> return envelope(agent.complete(text.hexToByteArray(), tokens))
            "submit" -> return envelope(agent.submit(text, tokens))
            "run" -> return playRun(agent, step, tokens)
            "extract" -> return mapOf("record" to agent.extract(text, jsonRecord(case.getString("tools"))))
            "facts" -> agent.setFacts(text)
            "reset" -> agent.reset()
            "cancel" -> agent.cancel()
        }
        return emptyMap()
    }

    private suspend fun playRun(agent: Needle, step: JSONObject, tokens: Int): Map<String, Any?> {
        handlers = step.optJSONObject("handlers")
        executed.clear()
        val asked = mutableListOf<Call>()
        val hook: suspend (Call) -> Boolean = {
            asked += it
            step.getBoolean("approve")
        }
        val response = agent.run(
            step.getString("run"),
            step.optDouble("min_confidence", 0.7),
            step.optInt("max_steps", 8),
            tokens,
            hook.takeIf { step.has("approve") },
        )
        return envelope(response) +
            mapOf("results" to response.results, "executed" to executed.map(::plain), "asked" to asked.map(::plain))
    }

    private fun handle(call: Call): Any? {
        executed += call
        val script = handlers?.optJSONObject(call.name)?.toPlain().orEmpty()
        script["raises"]?.let { error(it) }
        return script["returns"]
    }
}

private suspend fun drain(stream: Flow<StreamEvent>): Map<String, Any?> {
    val events = stream.toList()
    val response = (events.last() as StreamEvent.Done).response
    val pieces = events.dropLast(1).map { (it as StreamEvent.Piece).text }
    check(pieces.none { it.isEmpty() }) { "a piece is empty: $pieces" }
    check(response !is Response.Prose || pieces.joinToString("") == response.text) { "$pieces are not $response" }
    return envelope(response) + ("pieces" to pieces.size)
}

private fun plain(call: Call) = mapOf("name" to call.name, "arguments" to call.arguments)

private fun plain(call: Withheld) =
    mapOf("name" to call.name, "arguments" to call.arguments, "reason" to call.reason, "fields" to call.fields)

private fun plain(evidence: Evidence) = keywords(
    "source" to evidence.source,
    "text" to evidence.text,
    "start" to evidence.utf8Range?.first,
    "end" to evidence.utf8Range?.let { it.last + 1 },
    "probability" to evidence.probability,
)

private fun envelope(response: Response): Map<String, Any?> = with(response) {
    val type = when (this) {
        is Response.Calls -> "call"
        is Response.Refusal, is Response.Failure -> "refuse"
        is Response.Respond -> "respond"
        is Response.Text -> "text"
        is Response.Answer -> "answer"
    }
    val failure = this as? Response.Failure
    val proposal = this as? Response.Calls
    keywords("text" to (this as? Response.Prose)?.text) + mapOf(
        "type" to type,
        "success" to (failure == null),
        "error" to failure?.message,
        "error_code" to failure?.code?.name,
        "function_calls" to calls.map(::plain),
        "reasoning" to reasoning,
        "confidence" to confidence,
        "prefill_tps" to usage.prefillTps,
        "decode_tps" to usage.decodeTps,
        "peak_ram_mb" to usage.peakRamMb,
        "model" to mapOf("name" to modelName, "version" to modelVersion),
        "usage" to mapOf(
            "input_tokens" to usage.inputTokens,
            "output_tokens" to usage.outputTokens,
            "latency_ms" to usage.latencyMs,
        ),
        "withheld" to withheld.map(::plain),
        "amends" to (proposal?.amends == true),
        "evidence" to proposal?.evidence.orEmpty().map { call -> call.mapValues { plain(it.value) } },
    )
}
