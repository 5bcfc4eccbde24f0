package needle.sdk

import org.json.JSONObject
import org.junit.Test
import java.time.LocalDate
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertIs
import kotlin.test.assertNull

class ToolTest {
    private enum class Size { SMALL, EXTRA_LARGE }

    private data class Item(val size: Size, val count: Int)

    private data class Contact(val name: String, val email: String, val phone: String?)

    private val order = Tool("order", "Order things.") {
        confirm = true
        allowText = true
        val item = objectOf {
            val size = required("size", choice(Size.entries))
            val count = optional("count", int(1..9))
            build { Item(size.value, count.value ?: 1) }
        }
        val parameters = listOf(
            required("items", list(item, minItems = 1, unique = true), "What to order"),
            optional("day", string(format = "date").map(LocalDate::parse)),
            optional("account", long()),
            optional("tip", double(exclusiveMinimum = 0.0, multipleOf = 0.5)),
            optional("gift", boolean()),
            optional("pay", choice("cash", "card")),
            optional("code", string(pattern = "^[A-Z]+$", maxLength = 4)),
        )
        handle { parameters.map { it.value } }
    }

    private val contact = record("Contact", "A person's contact details.") {
        val name = required("name", string())
        val email = required("email", string(format = "email"))
        val phone = optional("phone", string())
        build { Contact(name.value, email.value, phone.value) }
    }

    @Test
    fun `the DSL writes a schema that the core accepts`() = test {
        val expected = """{
            "name": "order", "description": "Order things.", "confirm": true, "allow_text": true,
            "parameters": {"type": "object", "required": ["items"], "properties": {
                "items": {"type": "array", "description": "What to order", "minItems": 1, "uniqueItems": true,
                    "items": {"type": "object", "required": ["size"], "properties": {
                        "size": {"type": "string", "enum": ["small", "extra_large"]},
                        "count": {"type": "integer", "minimum": 1, "maximum": 9}}}},
                "day": {"type": "string", "format": "date"},
                "account": {"type": "integer", "minimum": -9223372036854775808, "maximum": 9223372036854775807},
                "tip": {"type": "number", "exclusiveMinimum": 0, "multipleOf": 0.5},
                "gift": {"type": "boolean"},
                "pay": {"type": "string", "enum": ["cash", "card"]},
                "code": {"type": "string", "pattern": "^[A-Z]+$", "maxLength": 4}}}}"""
        assertEquals(JSONObject(expected).toPlain(), JSONObject(order.toJson()).toPlain())
        Needle(baseModel) { tools(order) }.close()
    }

    @Test
    fun `a handler gets typed arguments`() = test {
        val arguments = """{"items": [{"size": "extra_large", "count": 2}, {"size": "small"}], "day": "2027-03-10",
            "account": 9007199254740993, "tip": 2, "gift": false, "pay": "card"}"""
        val items = listOf(Item(Size.EXTRA_LARGE, 2), Item(Size.SMALL, 1))
        assertEquals(
            listOf(items, LocalDate.of(2027, 3, 10), 9007199254740993, 2.0, false, "card", null),
            order.execute(JSONObject(arguments).toPlain()),
        )
    }

    @Test
    fun `a number that an Int cannot hold is withheld`() =
        withAgent({ tool("set_volume", "Set the speaker volume.") { required("level", int()) } }) {
            assertEquals(mapOf("level" to 3L), it.complete("set the volume to 3").calls.single().arguments)
            it.reset()
            val wrapping = it.complete("set the volume to 4294967299")
            assertEquals(emptyList(), wrapping.calls)
            assertEquals(listOf("level"), wrapping.withheld.single().fields)
            it.reset()
            val withheld = it.complete("set the volume to 3000000000").withheld.single()
            assertEquals(Withheld.Reason.INVALID_ARGUMENT to listOf("level"), withheld.reason to withheld.fields)
        }

    @Test
    fun `complete, execute and submit make a loop by hand`() {
        val weather = Tool("get_weather", "Get the current weather in a city.") {
            val city = required("city", string())
            handle { mapOf("city" to city.value) }
        }
        withAgent({ tools(weather) }) { agent ->
            val results = agent.complete(OSLO).calls.map { weather.execute(it.arguments) }
            assertEquals(listOf(mapOf("city" to "Oslo")), results)
            assertIs<Response.Respond>(agent.submit(results))
        }
    }

    @Test
    fun `JSON tools mix with the DSL's`() = test {
        val volume = """{"name": "set_volume", "description": "Set the speaker volume.",
            "inputSchema": {"type": "object", "properties": {"level": {"type": "integer"}}, "required": ["level"]}}"""
        for (json in listOf(volume, "[$volume]", """{"tools": [$volume]}""")) {
            Needle(baseModel) {
                weather { "sunny" }
                jsonTools(json) { it.name }
            }.use {
                assertEquals(listOf("sunny"), it.run(OSLO, 0.0).results)
                assertEquals(listOf("set_volume"), it.run("set the volume to 30", 0.0).results)
            }
        }
    }

    @Test
    fun `a tool without a handler gives an error result`() =
        withAgent({ tool("get_weather") { required("city", string()) } }) {
            assertEquals(listOf(mapOf("error" to "the tool get_weather has no handler")), it.run(OSLO, 0.0).results)
        }

    @Test
    fun `mistakes in a declaration are named`() = test {
        val pattern = assertFailsWith<InvalidSchemaException> {
            Needle(baseModel) { tool("paint") { required("shade", string(pattern = "[a-")) } }
        }
        assertContains(pattern.message!!, "shade")
        val twice = assertFailsWith<IllegalArgumentException> { Tool("a") { repeat(2) { required("shade", int()) } } }
        assertContains(twice.message!!, "shade")
        assertFailsWith<IllegalArgumentException> { Tool("a") { required("shade", choice("red", "red")) } }
        assertFailsWith<InvalidSchemaException> {
            Needle(baseModel) {
                weather()
                jsonTools("[{")
            }
        }
    }

    @Test
    fun `options out of range are refused`() = withAgent({ weather() }) { agent ->
        assertFailsWith<IllegalArgumentException> { Needle(baseModel) { threads = 0 } }
        assertFailsWith<IllegalArgumentException> { Needle(baseModel) { cacheBytes = -1 } }
        assertFailsWith<IllegalArgumentException> { Needle(baseModel) { temperature = -1.0 } }
        assertFailsWith<IllegalArgumentException> { Needle(baseModel) { kernels = "abacus" } }
        assertFailsWith<IllegalArgumentException> { agent.complete(OSLO, maxNewTokens = -1) }
        assertFailsWith<IllegalArgumentException> { agent.stream(OSLO, maxNewTokens = -1) }
        assertFailsWith<IllegalArgumentException> { agent.run(OSLO, maxSteps = -1) }
        assertFailsWith<IllegalArgumentException> { agent.run(OSLO, minConfidence = Double.NaN) }
        assertEquals(osloCalls, agent.complete(OSLO).calls)
    }

    @Test
    fun `an extractor gives a typed record, null or an error`() = test {
        Extractor(baseModel, contact).use {
            val daniel = it.extract("My name is Daniel Okafor and my email is daniel@example.org.")
            assertEquals(Contact("Daniel Okafor", "daniel@example.org", null), daniel)
            assertNull(it.extract("The river rose overnight and the footpath is closed."))
            val failure = assertFailsWith<ExtractionException> { it.extract("a".repeat(65537)) }
            assertEquals(ErrorCode.INPUT_TOO_LARGE, failure.code)
        }
    }
}
