/// Lets tasks through one at a time, in order. Unlike an actor, it stays shut while the task inside is suspended.
final class Turnstile: Sendable {
    private final class Ticket: Sendable {}

    private struct Waiter {
        let ticket: Ticket
        let continuation: CheckedContinuation<Void, any Error>
    }

    private struct State {
        var holder: Ticket?
        var waiters: [Waiter] = []
    }

    /// Follows a run into its handlers, so that a wait that could never end throws instead.
    @TaskLocal private static var held: [Ticket] = []

    private let state = Locked(State())

    func enter<Value: Sendable>(_ body: () async throws -> Value) async throws -> Value {
        let ticket = Ticket()
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { join(Waiter(ticket: ticket, continuation: $0)) }
        } onCancel: {
            withdraw(ticket)
        }
        defer { admitNext() }
        return try await Self.$held.withValue(Self.held + [ticket]) { try await body() }
    }

    // Continuations resume outside the lock: cancellation takes the task's own lock first, and then this one.

    private func join(_ waiter: Waiter) {
        let verdict: Result<Void, any Error>? = state.withLock { state in
            if Task.isCancelled { return .failure(CancellationError()) }
            guard let holder = state.holder else {
                state.holder = waiter.ticket
                return .success(())
            }
            if Self.held.contains(where: { $0 === holder }) { return .failure(NeedleError.reentered) }
            state.waiters.append(waiter)
            return nil
        }
        if let verdict { waiter.continuation.resume(with: verdict) }
    }

    private func withdraw(_ ticket: Ticket) {
        let waiter: Waiter? = state.withLock { state in
            guard let index = state.waiters.firstIndex(where: { $0.ticket === ticket }) else { return nil }
            return state.waiters.remove(at: index)
        }
        waiter?.continuation.resume(throwing: CancellationError())
    }

    private func admitNext() {
        let next: Waiter? = state.withLock { state in
            state.holder = state.waiters.first?.ticket
            return state.waiters.isEmpty ? nil : state.waiters.removeFirst()
        }
        next?.continuation.resume()
    }
}
