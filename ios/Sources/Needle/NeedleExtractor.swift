internal import CNeedle
import Foundation

/// Fills records of one kind from passages. Keep it between passages, so that its schema is read only once.
public struct NeedleExtractor<Record: Decodable & Sendable>: Sendable {
    private let agent: NeedleAgent

    /// Makes an extractor of records that match `schema`. The model reads the name, which is the type's by default.
    public init(
        _ type: Record.Type = Record.self, name: String? = nil, description: String = "", schema: NeedleSchema,
        facts: String = "", options: NeedleOptions = .init()
    ) async throws {
        let declaration = try schema.declaration(name: name ?? String(describing: type), description: description)
        try await self.init(type, toolJSON: declaration, facts: facts, options: options)
    }

    /// Makes an extractor from the declaration of exactly one tool, whose arguments are the record.
    public init(
        _ type: Record.Type = Record.self, toolJSON: String, facts: String = "", options: NeedleOptions = .init()
    ) async throws {
        agent = try await NeedleAgent(toolsJSON: toolJSON, facts: facts, options: options)
    }

    /// The record that a passage of up to 64 KB gives, or nil if it gives none.
    public func extract(from passage: String) async throws -> Record? {
        let response: NeedleResponse
        do {
            response = try await agent.response(to: Array(passage.utf8)) { needle_extract($0, $1, $2, $3) }
        } catch NeedleError.invalidArgument {
            throw NeedleError.invalidSchema("an extractor needs exactly one tool")
        }
        if let code = response.errorCode { throw NeedleError.extractionFailed(code, response.error ?? code.rawValue) }
        return try response.functionCalls.first?.decode(Record.self)
    }

    /// Replaces the facts, such as the date that "next Friday" counts from.
    public func setFacts(_ facts: String) async throws {
        try await agent.setFacts(facts)
    }
}
