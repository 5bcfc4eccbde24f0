/// One of the app's functions: a declaration for the model, and the code that a run executes.
public protocol NeedleTool: Sendable {
    /// Decoded from a call, so its coding keys are the names in ``parameters``.
    associatedtype Arguments: Decodable & Sendable
    /// Fed back to the agent as JSON. It may supply the arguments of a later call.
    associatedtype Output: Encodable & Sendable

    var name: String { get }
    var description: String { get }
    var parameters: NeedleSchema { get }
    /// Whether a run executes the tool only when an approval hook agrees. False by default.
    var needsApproval: Bool { get }
    /// Whether the agent may answer in prose, if it has a generator. False by default.
    var allowsText: Bool { get }

    /// An error that this throws becomes the result `{"error": ...}`, and the run goes on.
    func call(arguments: Arguments) async throws -> Output
}

extension NeedleTool {
    public var needsApproval: Bool { false }
    public var allowsText: Bool { false }

    func declaration() throws -> String {
        try parameters.declaration(name: name, description: description, confirm: needsApproval, allowText: allowsText)
    }

    func execute(_ call: NeedleCall) async throws -> any Encodable & Sendable {
        try await self.call(arguments: call.decode(Arguments.self))
    }
}
