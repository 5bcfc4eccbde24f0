package needle.sdk

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.runBlocking
import org.junit.AssumptionViolatedException
import org.junit.runner.Description
import org.junit.runner.JUnitCore
import org.junit.runner.notification.Failure
import org.junit.runner.notification.RunListener
import java.io.File

fun fileProperty(name: String) = File(System.getProperty("needle.$name"))

val baseModel by lazy { runBlocking { NeedleModel.fromFile(fileProperty("model")) } }

val testGenerator by lazy {
    val path = System.getenv("NEEDLE_TEST_GENERATOR")
    if (path.isNullOrEmpty()) throw AssumptionViolatedException("NEEDLE_TEST_GENERATOR is not set")
    runBlocking { NeedleModel.fromFile(File(path)) }
}

const val OSLO = "what's the weather in Oslo"
val osloCalls = listOf(Call("get_weather", mapOf("city" to "Oslo")))

fun NeedleOptions.weather(handler: suspend (city: String) -> Any? = {}) =
    tool("get_weather", "Get the current weather in a city.") {
        val city = required("city", string())
        handle { handler(city.value) }
    }

fun test(body: suspend CoroutineScope.() -> Unit) = runBlocking(block = body)

fun withAgent(configure: NeedleOptions.() -> Unit, body: suspend CoroutineScope.(Needle) -> Unit) = test {
    Needle(baseModel, configure).use { body(it) }
}

/** Runs the JUnit classes that are named after a file, and writes to it what ran, failed and was skipped. */
object Report {
    @JvmStatic
    fun main(arguments: Array<String>) {
        val outcomes = mutableMapOf<String, Map<String, String?>>()
        val listener = object : RunListener() {
            override fun testStarted(test: Description) = outcomes.set(test.displayName, emptyMap())

            override fun testFailure(failure: Failure) =
                outcomes.set(failure.testHeader, mapOf("failed" to failure.trimmedTrace))

            override fun testAssumptionFailure(failure: Failure) =
                outcomes.set(failure.testHeader, mapOf("skipped" to failure.message))
        }
        JUnitCore().apply { addListener(listener) }.run(*arguments.drop(1).map { Class.forName(it) }.toTypedArray())
        File(arguments.first()).writeText(jsonText(outcomes))
    }
}
