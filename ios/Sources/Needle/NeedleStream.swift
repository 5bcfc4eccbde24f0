internal import CNeedle
import Foundation

/// A turn whose prose is handed over as it is written.
///
/// Iterating takes the turn, and the work is done only as elements are asked for, so leaving the loop stops it. If the
/// agent takes another turn or is reset first, the stream throws ``NeedleError/streamAbandoned``.
public struct NeedleStream: AsyncSequence, Sendable {
    public enum Element: Hashable, Sendable {
        /// Whole Unicode scalars, never none. Joined, the pieces are the response's `text`.
        case text(String)
        /// Always the last element, and the only one of a turn without prose.
        case done(NeedleResponse)
    }

    public struct AsyncIterator: AsyncIteratorProtocol {
        fileprivate enum Stage {
            case new, open, ended
        }

        fileprivate let stream: NeedleStream
        fileprivate let id = UUID()
        fileprivate var stage = Stage.new

        public mutating func next() async throws -> Element? {
            let isNew = stage == .new
            guard stage != .ended else { return nil }
            stage = .ended  // Unless text comes.
            let element = try await isNew ? stream.start(id) : stream.resume(id)
            if case .text = element { stage = .open }
            return element
        }
    }

    fileprivate typealias Opening =
        @Sendable (OpaquePointer, UnsafePointer<CChar>?, Int, Int32, UnsafeMutablePointer<needle_output>) ->
        needle_status

    fileprivate let agent: NeedleAgent
    fileprivate let input: Data
    fileprivate let maxNewTokens: Int
    fileprivate let opening: Opening

    public func makeAsyncIterator() -> AsyncIterator {
        AsyncIterator(stream: self)
    }

    private func start(_ id: UUID) async throws -> Element {
        let limit = try Int32(maxNewTokens, named: "maxNewTokens")
        return try await agent.takeTurn(opening: id) {
            try await agent.core.turn(input) { opening($0, $1, $2, limit, $3) }
        }
    }

    private func resume(_ id: UUID) async throws -> Element {
        try await agent.continueTurn(of: id) {
            try await agent.core.turn(Data()) { handle, _, _, output in needle_stream_next(handle, output) }
        }
    }
}

extension NeedleStream.Element: OutputRecord {
    init(membersFrom reader: inout OutputReader) throws {
        switch try reader.member("step") as String {
        case "text": self = .text(try reader.member("text"))
        default: self = .done(try reader.member("envelope"))
        }
    }
}

extension NeedleAgent {
    /// ``complete(_:maxNewTokens:)``, as a stream.
    public func stream(_ text: String, maxNewTokens: Int = 256) -> NeedleStream {
        NeedleStream(agent: self, input: Data(text.utf8), maxNewTokens: maxNewTokens) {
            needle_stream_complete($0, $1, $2, $3, $4)
        }
    }

    /// ``submit(_:maxNewTokens:)``, as a stream.
    public func stream(submitting results: some Encodable, maxNewTokens: Int = 256) throws -> NeedleStream {
        stream(submittingJSON: try Coding.encode(results), maxNewTokens: maxNewTokens)
    }

    /// ``submit(json:maxNewTokens:)``, as a stream.
    public func stream(submittingJSON json: Data, maxNewTokens: Int = 256) -> NeedleStream {
        NeedleStream(agent: self, input: json, maxNewTokens: maxNewTokens) { needle_stream_submit($0, $1, $2, $3, $4) }
    }
}
