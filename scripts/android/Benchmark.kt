package needle.benchmark

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import needle.sdk.Needle
import needle.sdk.NeedleModel
import java.io.File

/**
 * For scripts/benchmark/kotlin.py. Prints who called, and the milliseconds that passed for the caller and in the core.
 * A call from the main thread changes threads twice, and one from a worker stays where it is.
 */
fun main(arguments: Array<String>) = runBlocking {
    val (tools, count) = arguments
    val requests = arguments.drop(2)
    val agent = NeedleModel.fromFile(File(System.getProperty("needle.model")!!)).use { Needle(it) { jsonTools(tools) } }

    suspend fun time(caller: String, request: String): String {
        agent.reset()
        val start = System.nanoTime()
        val response = agent.complete(request)
        val whole = (System.nanoTime() - start) / 1e6
        return "$caller $whole ${response.usage.latencyMs}"
    }
    val lines = List(count.toInt()) { requests[it % requests.size] }.flatMap {
        listOf(time("main", it), withContext(Dispatchers.IO) { time("worker", it) })
    }
    agent.close()
    lines.forEach(::println)
}
