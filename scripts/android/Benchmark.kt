package needle.benchmark

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import needle.sdk.Extractor
import needle.sdk.Needle
import needle.sdk.NeedleModel
import needle.sdk.Response
import needle.sdk.jsonRecord
import org.json.JSONArray
import org.json.JSONObject
import java.io.File

private suspend fun play(model: NeedleModel, workload: JSONObject): JSONArray {
    val (mode, tools, given) = listOf("mode", "tools", "facts").map(workload::getString)
    val requests = workload.getJSONArray("requests").run { List(length(), ::getString) }
    val samples = JSONArray()
    var start = System.nanoTime()

    fun note(core: Double?) {
        val total = (System.nanoTime() - start) / 1e6
        samples.put(JSONObject().put("total", total).putOpt("core", core))
        start = System.nanoTime()
    }

    if (mode == "extract") {
        Extractor(model, jsonRecord(tools), given).use { extractor ->
            for (passage in requests) {
                extractor.extract(passage)
                note(core = null)
            }
        }
        return samples
    }
    Needle(model) {
        jsonTools(tools)
        facts = given
        toolIndex = if (workload.isNull("index")) null else File(workload.getString("index"))
    }.use { agent ->
        for (request in requests) {
            val response = agent.complete(request)
            note(response.usage.latencyMs)
            check(response !is Response.Failure) { response }
            if (mode == "fresh") agent.reset()
            start = System.nanoTime()
        }
    }
    return samples
}

/**
 * Plays the workloads of scripts/benchmark/samples.py, from the file that it is given, and prints their samples.
 * A call from the main thread changes threads twice, and one from a worker stays where it is.
 */
fun main(arguments: Array<String>) = runBlocking {
    val workloads = JSONArray(File(arguments[0]).readText()).run { List(length(), ::getJSONObject) }
    val played = NeedleModel.fromFile(File(System.getProperty("needle.model")!!)).use { model ->
        workloads.map {
            if (it.getBoolean("from_worker")) withContext(Dispatchers.IO) { play(model, it) } else play(model, it)
        }
    }
    println(JSONArray(played))
}
