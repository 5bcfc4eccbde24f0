internal import CNeedle
import Foundation

/// One conversation with a set of tools.
///
/// Tasks may share an agent, and their turns queue. The work is done off the caller's thread. Cancelling a task stops
/// its turn, which throws `CancellationError`, and leaves the agent usable.
public final class NeedleAgent: Sendable {
    /// Executes a call to any of the tools that were declared as JSON.
    public typealias Handler = @Sendable (NeedleCall) async throws -> any Encodable & Sendable

    let core: Core
    let handler: Handler?
    private let turnstile = Turnstile()
    private let openStream = Locked<UUID?>(nil)

    /// The name of the kernel set in use.
    public var kernels: String { core.kernels }

    /// Makes an agent from tools written in Swift.
    ///
    /// - Parameters:
    ///   - tools: With none, the agent only answers in prose.
    ///   - facts: Such as `"date: 2027-03-09 Tue 14:30; locale: en-US; location: garage"`.
    ///   - options: Custom weights, a generator, threads.
    public convenience init(
        tools: [any NeedleTool] = [], facts: String = "", options: NeedleOptions = .init()
    ) async throws {
        let declarations = try tools.map { try $0.declaration() }.joined(separator: ",")
        let named = Dictionary(tools.map { ($0.name, $0) }) { first, _ in first }  // The core refuses a repeated name.
        try await self.init(toolsJSON: "[\(declarations)]", facts: facts, options: options) { call in
            guard let tool = named[call.name] else { throw NeedleError.noHandler(for: call) }
            return try await tool.execute(call)
        }
    }

    /// Makes an agent from declarations in the flat, OpenAI, Anthropic or MCP shape. Only a run needs the `handler`.
    public init(
        toolsJSON: String, facts: String = "", options: NeedleOptions = .init(), handler: Handler? = nil
    ) async throws {
        self.handler = handler
        core = try await Core.make(declarations: toolsJSON, facts: facts, options: options)
    }

    /// Reads a request and executes nothing. While calls are outstanding, a JSON object or array is their results.
    public func complete(_ text: String, maxNewTokens: Int = 256) async throws -> NeedleResponse {
        try await response(toRequest: Array(text.utf8), maxNewTokens: maxNewTokens)
    }

    /// Reads a request that arrived as bytes. The response fails with `invalidUTF8` if they are not text.
    public func complete(utf8: Data, maxNewTokens: Int = 256) async throws -> NeedleResponse {
        try await response(toRequest: utf8, maxNewTokens: maxNewTokens)
    }

    /// Feeds back an array with a result for each outstanding call, or one call's result.
    public func submit(_ results: some Encodable & Sendable, maxNewTokens: Int = 256) async throws -> NeedleResponse {
        try await submit(json: Coding.encode(results), maxNewTokens: maxNewTokens)
    }

    /// Feeds back results that are JSON already.
    public func submit(json: Data, maxNewTokens: Int = 256) async throws -> NeedleResponse {
        let limit = try Int32(maxNewTokens, named: "maxNewTokens")
        return try await response(to: json) { needle_submit($0, $1, $2, limit, $3) }
    }

    /// Replaces the facts. The conversation goes on.
    public func setFacts(_ facts: String) async throws {
        try await core.perform { handle in
            try NeedleError.check { error in facts.withText { needle_set_facts(handle, $0, $1, error) } }
        }
    }

    /// Forgets the conversation. The tools and facts stay.
    public func reset() async throws {
        try await takeTurn { try await core.perform { needle_reset($0) } }
    }

    /// Ends the turn in progress, or else the next one, with the error code `cancelled`. It does not wait.
    public func cancel() {
        core.cancel()
    }

    /// Cancels the turn in progress and frees the agent, without waiting. Later turns throw ``NeedleError/closed``.
    ///
    /// Letting go of an agent frees it too.
    public func close() {
        core.close()
    }

    private func response(toRequest utf8: some Bytes, maxNewTokens: Int) async throws -> NeedleResponse {
        let limit = try Int32(maxNewTokens, named: "maxNewTokens")
        return try await response(to: utf8) { needle_complete($0, $1, $2, limit, $3) }
    }

    func response(to input: some Bytes, _ function: @escaping Core.Function) async throws -> NeedleResponse {
        try await takeTurn { try await core.turn(input, function) }
    }

    /// Waits until the agent is free, and abandons any stream but the one that `body` opens.
    func takeTurn<Value: Sendable>(opening stream: UUID? = nil, _ body: () async throws -> Value) async throws -> Value
    {
        try await turnstile.enter {
            openStream.withLock { $0 = stream }
            return try await body()
        }
    }

    /// The core has one stream at a time, so an abandoned one must not read the text of its successor.
    func continueTurn<Value: Sendable>(of stream: UUID, _ body: () async throws -> Value) async throws -> Value {
        try await turnstile.enter {
            guard openStream.withLock({ $0 == stream }) else { throw NeedleError.streamAbandoned }
            return try await body()
        }
    }
}
