package needle.sdk

import android.content.Context
import android.content.res.AssetFileDescriptor
import android.os.ParcelFileDescriptor
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.launch
import org.junit.Rule
import org.junit.Test
import org.junit.rules.TemporaryFolder
import java.io.File
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue

class ModelTest {
    @get:Rule
    val folder = TemporaryFolder()

    private val weights = fileProperty("model").readBytes()

    private fun file(name: String, bytes: ByteArray) = folder.newFile(name).apply { writeBytes(bytes) }

    private fun app(apk: String) = Context(fileProperty(apk), folder.root)

    private fun copies() = folder.root.walk().filter { it.isFile }.toList()

    private fun isMapped(file: File) = file.canonicalPath in File("/proc/self/maps").readText()

    private suspend fun assertWorks(agent: Needle) = agent.use { assertEquals(osloCalls, it.complete(OSLO).calls) }

    @Test
    fun `a model is mapped at any offset`() = test {
        for (offset in listOf(4100, 4101, 16386)) {
            val junk = ByteArray(offset) { 0x5A }
            val apk = ParcelFileDescriptor(file("$offset.apk", junk + weights + junk))
            val part = AssetFileDescriptor(apk, offset.toLong(), weights.size.toLong())
            assertWorks(part.use { NeedleModel.fromDescriptor(it) }.use { Needle(it) { weather() } })
        }
    }

    @Test
    fun `a stored asset is mapped from the APK and never copied`() = test {
        val agent = Needle(app("stored")) { weather() }
        assertTrue(isMapped(fileProperty("stored")))
        assertWorks(agent)
        assertEquals(emptyList(), copies())
        assertFalse(isMapped(fileProperty("stored")))
    }

    @Test
    fun `a compressed asset is unpacked once`() = test {
        val context = app("compressed")
        repeat(2) { assertWorks(Needle(context) { weather() }) }
        assertEquals(1, context.assets.streamsOpened)
        assertTrue(weights.contentEquals(copies().single().readBytes()))
    }

    @Test
    fun `agents may race to unpack an asset`() = test {
        List(3) { async { Needle(app("compressed")) { weather() } } }.awaitAll().forEach { assertWorks(it) }
        assertEquals(1, copies().size)
    }

    @Test
    fun `a missing asset or file is named`() = test {
        val asset = assertFailsWith<FileAccessException> { NeedleModel.fromAsset(app("stored"), "absent.bin") }
        assertContains(asset.message!!, "absent.bin")
        val file = assertFailsWith<FileAccessException> { NeedleModel.fromFile(File(folder.root, "Zoë 🦊.bin")) }
        assertContains(file.message!!, "Zoë 🦊.bin")
        assertEquals(emptyList(), copies())
    }

    @Test
    fun `a truncated model is a typed error`() = test {
        val half = file("half", weights.copyOf(weights.size / 2))
        assertFailsWith<InvalidModelException> { NeedleModel.fromFile(half) }
        AssetFileDescriptor(ParcelFileDescriptor(half), 0, weights.size.toLong()).use {
            assertFailsWith<FileAccessException> { NeedleModel.fromDescriptor(it) }
        }
    }

    @Test
    fun `an agent outlives its model, and the last to close unmaps it`() = test {
        val copy = file("model", weights)
        val model = NeedleModel.fromFile(copy)
        val agent = Needle(model) { weather() }
        assertFailsWith<InvalidSchemaException> { Needle(model) { jsonTools("[{}]") } }
        repeat(2) { model.close() }
        assertFailsWith<IllegalStateException> { Needle(model) }
        assertEquals(model.name, agent.complete(OSLO).modelName)
        assertTrue(isMapped(copy))
        agent.close()
        assertFalse(isMapped(copy))
    }

    @Test
    fun `cancelling while a model opens leaks nothing`() = test {
        val copy = file("model", weights)
        val opener = launch(start = CoroutineStart.UNDISPATCHED) { NeedleModel.fromFile(copy).close() }
        // This thread is the opener's too, so the model cannot be handed over before the cancellation.
        while (!isMapped(copy) && opener.isActive) Thread.yield()
        opener.cancelAndJoin()
        assertFalse(isMapped(copy))
    }

    @Test
    fun `a tool index is kept in its file`() = test {
        val index = File(folder.root, "tools.index")
        repeat(2) {
            val agent = Needle(baseModel) {
                weather()
                toolIndex = index
            }
            assertWorks(agent)
            assertTrue(index.length() > 0)
        }
    }
}
