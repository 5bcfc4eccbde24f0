// The core decides what a run executes. This carries out its steps.

internal import CNeedle
import Foundation

extension NeedleAgent {
    /// Reads a request, executes its calls and feeds their results back.
    ///
    /// - Parameters:
    ///   - text: What the person said.
    ///   - minConfidence: Nothing is executed below it.
    ///   - maxSteps: The most rounds of calls to execute.
    ///   - maxNewTokens: The most tokens of prose.
    ///   - approve: Asked before each call; an error that it throws ends the run. Without it, tools that need approval
    ///     and amendments to proposed calls are withheld.
    /// - Returns: The last response, with ``NeedleResponse/results``.
    public func run(
        _ text: String, minConfidence: Double = 0.7, maxSteps: Int = 8, maxNewTokens: Int = 256,
        approve: (@Sendable (NeedleCall) async throws -> Bool)? = nil
    ) async throws -> NeedleResponse {
        guard (0...1).contains(minConfidence) else {
            throw NeedleError.invalidArgument("minConfidence must be from 0 to 1, not \(minConfidence)")
        }
        let options = needle_run_options(
            min_confidence: minConfidence, max_steps: try Int32(maxSteps, named: "maxSteps"),
            max_new_tokens: try Int32(maxNewTokens, named: "maxNewTokens"), ask_approval: approve != nil)
        return try await takeTurn {
            var step: RunStep = try await core.turn(Array(text.utf8)) { handle, text, length, output in
                withUnsafePointer(to: options) { needle_run_start(handle, text, length, $0, output) }
            }
            while true {
                let reply: Data
                switch step {
                case .approve(let call): reply = try await Coding.encode(approve?(call))
                case .execute(let call): reply = try await result(of: call)
                case .done(let response): return response
                }
                step = try await core.turn(reply) { needle_run_resume($0, $1, $2, $3) }
            }
        }
    }

    private func result(of call: NeedleCall) async throws -> Data {
        do {
            guard let handler else { throw NeedleError.noHandler(for: call) }
            let output = try await handler(call)
            return try Coding.encode(output)
        } catch {
            let message = (error as? any LocalizedError)?.errorDescription ?? String(describing: error)
            return try Coding.encode(["error": message])
        }
    }
}

private enum RunStep: OutputRecord {
    case approve(NeedleCall)
    case execute(NeedleCall)
    case done(NeedleResponse)

    init(membersFrom reader: inout OutputReader) throws {
        switch try reader.member("step") as String {
        case "approve": self = .approve(try reader.member("call"))
        case "execute": self = .execute(try reader.member("call"))
        default: self = .done(try reader.member("envelope"))
        }
    }
}

extension NeedleError {
    static func noHandler(for call: NeedleCall) -> Self {
        .invalidArgument("the tool \"\(call.name)\" has no handler")
    }
}
