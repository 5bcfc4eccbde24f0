package needle.benchmark

import kotlinx.coroutines.runBlocking
import needle.sdk.Needle
import needle.sdk.NeedleModel
import java.io.File

/** For scripts/benchmark/kotlin.py: prints each request's time to the caller and in the core, in milliseconds. */
fun main(arguments: Array<String>) = runBlocking {
    val (tools, count) = arguments
    val requests = arguments.drop(2)
    val agent = NeedleModel.fromFile(File(System.getProperty("needle.model")!!)).use { Needle(it) { jsonTools(tools) } }
    val times = List(count.toInt()) { index ->
        agent.reset()
        val start = System.nanoTime()
        val response = agent.complete(requests[index % requests.size])
        (System.nanoTime() - start) / 1e6 to response.usage.latencyMs
    }
    agent.close()
    for ((whole, core) in times) println("$whole $core")
}
