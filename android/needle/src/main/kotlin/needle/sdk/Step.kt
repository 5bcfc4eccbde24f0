package needle.sdk

/** What the core asks for next, in a run or a stream. */
internal sealed interface Step {
    class Approve(val call: Call) : Step

    class Execute(val call: Call) : Step

    class Text(val text: String) : Step

    class Done(val response: Response) : Step
}

internal fun stepOf(bytes: ByteArray?): Step {
    val json = output(bytes)
    return when (json.getString("step")) {
        "approve" -> Step.Approve(callOf(json.getJSONObject("call")))
        "execute" -> Step.Execute(callOf(json.getJSONObject("call")))
        "text" -> Step.Text(json.getString("text"))
        else -> Step.Done(responseOf(json.getJSONObject("envelope")))
    }
}
