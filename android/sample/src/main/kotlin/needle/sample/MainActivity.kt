package needle.sample

import android.app.Activity
import android.os.Bundle
import android.widget.Button
import android.widget.EditText
import android.widget.LinearLayout
import android.widget.TextView
import kotlinx.coroutines.MainScope
import kotlinx.coroutines.cancel
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.launch
import needle.sdk.Needle

/** Type a request, or dictate it with the keyboard's microphone, and watch the house change. */
class MainActivity : Activity() {
    private val scope = MainScope()
    private val home = Home()

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        val requests = Channel<String>(Channel.UNLIMITED)
        val input = EditText(this).apply { hint = "kitchen light on and heating to 22" }
        val send = Button(this).apply { text = "Send" }
        val status = TextView(this).apply { text = home.toString() }
        send.setOnClickListener {
            requests.trySend(input.text.toString())
            input.text.clear()
        }
        setContentView(
            LinearLayout(this).apply {
                orientation = LinearLayout.VERTICAL
                fitsSystemWindows = true
                listOf(input, send, status).forEach { addView(it) }
            },
        )

        scope.launch {
            Needle(this@MainActivity) { tools(home.tools) }.use { agent ->
                for (request in requests) {
                    val response = agent.run(request)
                    status.text = "$home\n\n${response.summary()}"
                }
            }
        }
    }

    override fun onDestroy() {
        scope.cancel()
        super.onDestroy()
    }
}
