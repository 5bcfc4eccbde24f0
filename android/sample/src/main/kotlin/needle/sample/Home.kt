package needle.sample

import needle.sdk.Response
import needle.sdk.Tool

/** A pretend house, and the tools that work it. */
class Home {
    enum class Room { KITCHEN, BEDROOM, GARAGE }

    private val lit = mutableSetOf<Room>()
    private var degrees = 20.0

    val tools = listOf(
        Tool("set_light", "Turn a room's light on or off.") {
            val room = required("room", choice(Room.entries))
            val on = required("on", boolean())
            handle { if (on.value) lit += room.value else lit -= room.value }
        },
        Tool("set_thermostat", "Set the target temperature.") {
            val celsius = required("celsius", double(minimum = 10.0, maximum = 30.0))
            handle { degrees = celsius.value }
        },
    )

    override fun toString() =
        Room.entries.joinToString("") { "${it.name.lowercase()}: ${if (it in lit) "on" else "off"}\n" } +
            "thermostat: $degrees °C"
}

fun Response.summary(): String {
    if (this is Response.Failure) return message
    val done = if (results.isEmpty()) "Nothing was done." else "Done in ${usage.latencyMs.toInt()} ms."
    return done + withheld.joinToString("") { "\n${it.name} was withheld: ${it.reason} ${it.fields.joinToString()}" }
}
