package scratch

import kotlinx.coroutines.runBlocking
import needle.sdk.Needle
import needle.sdk.NeedleModel
import needle.sdk.Response
import java.io.File

/** A program that has only the public API. */
fun main() = runBlocking {
    val agent = NeedleModel.fromFile(File(System.getProperty("needle.model")!!)).use { model ->
        Needle(model) {
            tool("get_weather", "Get the current weather in a city.") {
                val city = required("city", string())
                handle { "sunny in ${city.value}" }
            }
        }
    }
    agent.use {
        println(it.run("what's the weather in Oslo", minConfidence = 0.0).results)
        println((it.submit("{") as Response.Failure).code)
    }
}
