import Foundation

/// Why something could not be made or begun.
///
/// Trouble within an agent's turn is not thrown: the response carries it as ``NeedleResponse/errorCode``.
public enum NeedleError: Error, Hashable {
    /// A tool cannot be declared. The message names the tool, the path in its schema and the cause.
    case invalidSchema(String)
    /// A model file is truncated, corrupt, of another version, or of the wrong kind.
    case invalidModel(String)
    /// A file cannot be opened or written.
    case file(String)
    /// An option or a fact is out of range or malformed.
    case invalidArgument(String)
    /// A passage could not be read, which is not the same as finding no record in it.
    case extractionFailed(NeedleResponse.ErrorCode, String)
    /// A tool or an approval hook asked for a turn on the agent that is waiting for it.
    case reentered
    /// Another turn, or a reset, came before the stream's end.
    case streamAbandoned
    /// The agent has been closed.
    case closed
    /// The core could not allocate what it needs.
    case outOfMemory
}

extension NeedleError: LocalizedError {
    public var errorDescription: String? {
        switch self {
        case .invalidSchema(let message), .invalidModel(let message), .file(let message),
            .invalidArgument(let message), .extractionFailed(_, let message):
            message
        case .reentered: "a handler cannot take a turn on the agent that is running it: use another agent"
        case .streamAbandoned: "another turn, or a reset, abandoned the stream"
        case .closed: "the agent is closed"
        case .outOfMemory: "out of memory"
        }
    }
}
