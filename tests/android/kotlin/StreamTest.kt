package needle.sdk

import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.last
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.toList
import org.junit.Test
import kotlin.test.assertEquals
import kotlin.test.assertFalse
import kotlin.test.assertIs
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue

class StreamTest {
    private val story = "Tell me a very long story about a fox."

    private fun StreamEvent.response() = assertIs<StreamEvent.Done>(this).response

    private suspend fun Needle.answer(tokens: Int) = assertIs<Response.Answer>(complete(story, tokens)).text

    @Test
    fun `a turn without prose is one event, and its collector may take the next turn`() =
        withAgent({ weather() }) { agent ->
            val done = agent.stream(OSLO).onEach {
                assertIs<Response.Respond>(agent.streamSubmit(listOf("sunny")).single().response())
            }
            assertEquals(osloCalls, done.single().response().calls)
        }

    @Test
    fun `the pieces are the plain turn's prose`() = withAgent({ generator = testGenerator }) { agent ->
        assertTrue(testGenerator.isGenerator)
        assertFalse(baseModel.isGenerator)
        val pieces = agent.stream(story, 12).toList().filterIsInstance<StreamEvent.Piece>()
        agent.reset()
        assertTrue(pieces.size > 1)
        assertEquals(agent.answer(12), pieces.joinToString("") { it.text })
    }

    @Test
    fun `a collector may stop early`() = withAgent({ generator = testGenerator }) { agent ->
        val piece = assertIs<StreamEvent.Piece>(agent.stream(story).first())
        assertIs<Response.Answer>(agent.complete("Hello.", 2))
        agent.reset()
        assertTrue(agent.answer(4).startsWith(piece.text))
    }

    @Test
    fun `closing the agent ends a stream`() = withAgent({ generator = testGenerator }) { agent ->
        val response = agent.stream(story).onEach { agent.close() }.last().response()
        assertEquals(ErrorCode.CANCELLED, assertIs<Response.Failure>(response).code)
    }

    @Test
    fun `the seed decides what is sampled`() = test {
        val answers = listOf(1L, 1L, 2L).map { chosen ->
            Needle(baseModel) {
                generator = testGenerator
                temperature = 1.5
                seed = chosen
            }.use { it.answer(12) }
        }
        assertEquals(answers[0], answers[1])
        assertNotEquals(answers[0], answers[2])
    }
}
