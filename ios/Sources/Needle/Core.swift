internal import CNeedle
import Foundation

/// Owns one agent of the C core. Its calls run on a serial queue, so they block neither the main thread nor the
/// cooperative pool. The handle is freed on that queue too, after whatever call is using it.
final class Core: Sendable {
    /// A function of the core that takes text and writes JSON.
    typealias Function =
        @Sendable (OpaquePointer, UnsafePointer<CChar>?, Int, UnsafeMutablePointer<needle_output>) -> needle_status

    private struct State {
        /// Nil once closed.
        var handle: OpaquePointer?
        /// Keeps a task's cancellation from reaching any turn but its own.
        var turnsEnded = 0
        var isInterrupted = false
    }

    let kernels: String
    private let queue: DispatchQueue
    private let state: Locked<State>

    static func make(declarations: String, facts: String, options: NeedleOptions) async throws -> Core {
        let queue = DispatchQueue(label: "needle.agent", qos: .userInitiated)
        return try await queue.perform {
            Core(handle: try options.createAgent(declarations: declarations, facts: facts), queue: queue)
        }
    }

    private init(handle: OpaquePointer?, queue: DispatchQueue) {
        self.queue = queue
        kernels = String(cString: needle_agent_kernels(handle))
        state = Locked(State(handle: handle))
    }

    deinit {
        close()
    }

    /// Callers take turns: the next may not start until this one returns.
    func turn<Value: OutputValue>(_ input: some Bytes, _ function: @escaping Function) async throws -> Value {
        try Task.checkCancellation()
        let turn = state.withLock { $0.turnsEnded }
        defer { endTurn() }
        let output = try await withTaskCancellationHandler {
            try await perform { handle in
                try withOutput { output in
                    input.withText { function(handle, $0, $1, output) }
                } again: { output in
                    needle_fetch(handle, output)
                } read: { json in
                    try OutputReader.read(json) as Value
                }
            }
        } onCancel: {
            interrupt(turn)
        }
        try Task.checkCancellation()
        return output
    }

    func perform<Value: Sendable>(_ body: @escaping @Sendable (OpaquePointer) throws -> Value) async throws -> Value {
        try await queue.perform { [state] in
            guard let handle = state.withLock({ $0.handle }) else { throw NeedleError.closed }
            return try body(handle)
        }
    }

    func cancel() {
        state.withLock { state in
            if let handle = state.handle { needle_cancel(handle) }
        }
    }

    func close() {
        state.withLock { state in
            guard let open = state.handle.take() else { return }
            needle_cancel(open)
            nonisolated(unsafe) let handle = open
            queue.async { needle_agent_free(handle) }
        }
    }

    private func interrupt(_ turn: Int) {
        state.withLock { state in
            guard state.turnsEnded == turn, let handle = state.handle else { return }
            state.isInterrupted = true
            needle_cancel(handle)
        }
    }

    /// The turn may have finished before its interruption came, and the next must not pay for that.
    private func endTurn() {
        state.withLock { state in
            if state.isInterrupted, let handle = state.handle { needle_cancel_clear(handle) }
            state.isInterrupted = false
            state.turnsEnded += 1
        }
    }
}

extension DispatchQueue {
    fileprivate func perform<Value: Sendable>(_ body: @escaping @Sendable () throws -> Value) async throws -> Value {
        try await withUnsafeThrowingContinuation { continuation in
            self.async { continuation.resume(with: Result { try body() }) }
        }
    }
}
