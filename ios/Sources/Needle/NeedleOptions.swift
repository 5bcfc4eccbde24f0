internal import CNeedle
import Foundation

/// What an agent or an extractor runs on.
public struct NeedleOptions: Sendable {
    /// Custom weights, in place of ``NeedleModel/base``.
    public var model: NeedleModel?
    /// Writes the prose of `answer` and `text` responses. Without it they fail with `noGenerator`.
    public var generator: NeedleModel?
    /// Of prose, from 0 up. At 0 the likeliest token is always taken.
    public var temperature: Double
    /// Above temperature 0, the same seed and conversation give the same prose.
    public var seed: UInt64
    /// How many threads share a turn. The results do not depend on it.
    public var threads: Int
    /// A file that keeps the index of a large catalogue between launches.
    public var toolIndex: URL?
    /// A kernel set by name, in place of the fastest that the processor has.
    public var kernels: String?

    public init(
        model: NeedleModel? = nil, generator: NeedleModel? = nil, temperature: Double = 0, seed: UInt64 = 0,
        threads: Int = 1, toolIndex: URL? = nil, kernels: String? = nil
    ) {
        self.model = model
        self.generator = generator
        self.temperature = temperature
        self.seed = seed
        self.threads = threads
        self.toolIndex = toolIndex
        self.kernels = kernels
    }

    func createAgent(declarations: String, facts: String) throws -> OpaquePointer? {
        let model = try model ?? .base
        var options = needle_agent_options()
        options.generator = generator?.handle
        options.temperature = temperature
        options.seed = seed
        options.threads = try Int32(threads, named: "threads", least: 1)

        var copies: [UnsafeMutableBufferPointer<CChar>] = []
        defer {
            for copy in copies { copy.deallocate() }
            withExtendedLifetime((model, generator)) {}
        }
        func lend(_ text: String) -> (UnsafePointer<CChar>?, Int) {
            let copy = UnsafeMutableBufferPointer<CChar>.allocate(capacity: text.utf8.count + 1)
            _ = copy.initialize(fromContentsOf: text.utf8CString)
            copies.append(copy)
            return (UnsafePointer(copy.baseAddress), text.utf8.count)
        }
        (options.tools, options.tools_length) = lend(declarations)
        (options.facts, options.facts_length) = lend(facts)
        (options.index_path, options.index_path_length) = lend(try toolIndex?.localPath() ?? "")
        (options.kernels, options.kernels_length) = lend(kernels ?? "")

        var handle: OpaquePointer?
        try NeedleError.check { needle_agent_create(model.handle, &options, &handle, $0) }
        return handle
    }
}
