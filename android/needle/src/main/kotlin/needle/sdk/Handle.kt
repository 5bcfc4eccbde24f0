package needle.sdk

import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext

/** Owns a native object. Any thread may close it at any time, without waiting: its last user frees it. */
internal class Handle(private val name: String, private val address: Long, private val free: (Long) -> Unit) {
    private var users = 1

    @Volatile
    var closed = false
        private set

    inline fun <T> use(block: (address: Long) -> T): T {
        val address = acquire()
        try {
            return block(address)
        } finally {
            release()
        }
    }

    /** Another owner of the same object, which closes on its own. */
    fun share(name: String) = Handle(name, acquire()) { release() }

    /** For a [block] that does not wait. */
    @Synchronized
    fun ifOpen(block: (address: Long) -> Unit) {
        if (!closed) block(address)
    }

    fun close(lastly: (address: Long) -> Unit = {}) {
        synchronized(this) {
            if (closed) return
            closed = true
        }
        lastly(address)
        release()
    }

    @Synchronized
    fun acquire(): Long {
        check(!closed) { "the $name is closed" }
        users++
        return address
    }

    fun release() {
        if (synchronized(this) { --users == 0 }) free(address)
    }
}

/** Opens something off the caller's thread, and closes it again if the caller was cancelled meanwhile. */
internal suspend fun <T : AutoCloseable> opening(open: () -> T): T {
    var opened: T? = null
    try {
        return withContext(Dispatchers.IO) { open().also { opened = it } }
    } catch (cancellation: CancellationException) {
        opened?.close()
        throw cancellation
    }
}
