package needle.sdk

import org.junit.Test
import java.util.Locale
import kotlin.test.assertEquals
import kotlin.test.assertIs

/** What crosses JNI, and how numbers fare in the German locale that every test runs in. */
class TextTest {
    private fun NeedleOptions.messages() = tool("send_message", "Send a text message to a person.") {
        required("recipient", string())
        required("body", string())
    }

    private fun NeedleOptions.thermostat() = tool("set_thermostat", "Set the thermostat's temperature.") {
        val degrees = required("degrees", double(minimum = 5.5))
        handle { degrees.value }
    }

    @Test
    fun `accents and emoji come back exactly`() = withAgent({ messages() }) {
        val request = "text Zoë see you 🦊"
        val response = assertIs<Response.Calls>(it.complete(request))
        assertEquals(mapOf("recipient" to "Zoë", "body" to "see you 🦊"), response.calls.single().arguments)
        val body = response.evidence.single().getValue("body")
        assertEquals("see you 🦊", request.encodeToByteArray().sliceArray(body.utf8Range!!).decodeToString())
    }

    @Test
    fun `a result keeps its NUL, and loses only a lone surrogate`() =
        withAgent({ weather { listOf("Zoë\u0000🦊\u2028\"\\/", "a\uD83Eb") } }) {
            assertEquals(listOf(listOf("Zoë\u0000🦊\u2028\"\\/", "a?b")), it.run(OSLO, 0.0).results)
        }

    @Test
    fun `a request with a lone surrogate fails, and the agent goes on`() = withAgent({ weather() }) {
        assertEquals(ErrorCode.INVALID_UTF8, assertIs<Response.Failure>(it.complete("$OSLO \uD83E")).code)
        assertEquals(ErrorCode.INVALID_UTF8, assertIs<Response.Failure>(it.run("\uDD8A $OSLO")).code)
        assertEquals(osloCalls, it.complete(OSLO).calls)
    }

    @Test
    fun `an empty request is refused`() = withAgent({ weather() }) { assertIs<Response.Refusal>(it.complete("")) }

    @Test
    fun `a decimal is a point in JSON whatever the locale`() = withAgent({ thermostat() }) {
        assertEquals(Locale.GERMANY, Locale.getDefault(), "the JVM takes this from the C library's locale")
        assertEquals(listOf(21.5), it.run("thermostat to 21.5", 0.0).results)
        it.reset()
        it.setFacts("locale: de-DE")
        assertEquals(listOf(21.5), it.run("thermostat to 21,5", 0.0).results)
    }

    @Test
    fun `results keep their types`() {
        val results = listOf(
            9007199254740993 to 9007199254740993,
            3 to 3L,
            0.1f to 0.1,
            Double.NaN to null,
            Unit to null,
            Thread.State.TIMED_WAITING to "timed_waiting",
            intArrayOf(1) to listOf(1L),
            arrayOf(true, null) to listOf(true, null),
            mapOf(1 to setOf("a")) to mapOf("1" to listOf("a")),
            StringBuilder("other") to "other",
        )
        withAgent({ weather { results.map { it.first } } }) { agent ->
            assertEquals(listOf(results.map { it.second }), agent.run(OSLO, 0.0).results)
        }
    }
}
