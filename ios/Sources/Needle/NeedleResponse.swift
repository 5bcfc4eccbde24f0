/// A call to one tool.
public struct NeedleCall: Codable, Hashable, Sendable {
    public let name: String
    public let arguments: [String: NeedleValue]

    public init(name: String, arguments: [String: NeedleValue]) {
        self.name = name
        self.arguments = arguments
    }

    /// The arguments as a type of your own. A `Date` with no offset is read in the device's time zone.
    public func decode<Arguments: Decodable>(_ type: Arguments.Type = Arguments.self) throws -> Arguments {
        try Coding.decode(type, from: Coding.encode(arguments))
    }
}

/// What a turn returns: the envelope of the contract.
public struct NeedleResponse: Codable, Hashable, Sendable {
    public enum Kind: String, Codable, Sendable {
        /// One or more calls are proposed.
        case call
        /// No tool serves the request, every call was withheld, or the turn failed.
        case refuse
        /// Results came back and nothing is left to call.
        case respond
        /// Prose, from an agent with a tool that allows it.
        case text
        /// Prose, from an agent with no tools.
        case answer
    }

    public enum ErrorCode: String, Codable, Sendable {
        /// The results are not JSON, or do not match the outstanding calls.
        case parseError = "PARSE_ERROR"
        case invalidUTF8 = "INVALID_UTF8"
        case inputTooLarge = "INPUT_TOO_LARGE"
        case noGenerator = "NO_GENERATOR"
        case cancelled = "CANCELLED"
        case outOfMemory = "OUT_OF_MEMORY"
    }

    /// A call that was understood and not proposed.
    public struct Withheld: Codable, Hashable, Sendable {
        public enum Reason: String, Codable, Sendable {
            case missingArgument = "missing_argument"
            case invalidArgument = "invalid_argument"
            case ambiguous
            case negated
            case lowConfidence = "low_confidence"
            case declined
        }

        public let name: String
        /// The arguments so far.
        public let arguments: [String: NeedleValue]
        public let reason: Reason
        /// The parameters that the reason concerns.
        public let fields: [String]
    }

    /// Where an argument came from.
    public struct Evidence: Codable, Hashable, Sendable {
        public enum Source: String, Codable, Sendable {
            case request
            case earlierTurn = "earlier_turn"
            case toolResult = "tool_result"
            case fact
        }

        public let source: Source
        public let text: String
        /// Where `text` starts in its source, in UTF-8 bytes. Nil for a tool's result.
        public let start: Int?
        /// Where `text` ends in its source, in UTF-8 bytes. Nil for a tool's result.
        public let end: Int?
        public let probability: Double
    }

    public struct ModelName: Codable, Hashable, Sendable {
        public let name: String
        public let version: String
    }

    public struct Usage: Codable, Hashable, Sendable {
        public let inputTokens: Int
        public let outputTokens: Int
        public let latencyMilliseconds: Double

        private enum CodingKeys: String, CodingKey {
            case inputTokens = "input_tokens"
            case outputTokens = "output_tokens"
            case latencyMilliseconds = "latency_ms"
        }
    }

    public let type: Kind
    /// False only when the turn could not be interpreted. A refusal is a success.
    public let success: Bool
    public let error: String?
    public let errorCode: ErrorCode?
    /// In spoken order.
    public let functionCalls: [NeedleCall]
    public let withheld: [Withheld]
    /// For each of ``functionCalls``, by argument.
    public let evidence: [[String: Evidence]]
    /// Whether the calls correct those of the previous turn.
    public let amends: Bool
    /// The prose of a `text` or `answer` response.
    public let text: String?
    /// After a run, what each executed call returned.
    public let results: [NeedleValue]?
    public let reasoning: String
    /// The chance that the whole response is right. Nil for prose, and for weights that are not calibrated.
    public let confidence: Double?
    public let prefillTokensPerSecond: Double
    public let decodeTokensPerSecond: Double
    /// The peak resident memory of the whole process.
    public let peakMegabytes: Double
    public let model: ModelName
    public let usage: Usage

    private enum CodingKeys: String, CodingKey {
        case type, success, error, withheld, evidence, amends, text, results, reasoning, confidence, model, usage
        case errorCode = "error_code"
        case functionCalls = "function_calls"
        case prefillTokensPerSecond = "prefill_tps"
        case decodeTokensPerSecond = "decode_tps"
        case peakMegabytes = "peak_ram_mb"
    }
}
