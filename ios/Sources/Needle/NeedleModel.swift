internal import CNeedle
import Foundation

/// A model file, mapped read-only. Any number of agents may share it.
public final class NeedleModel: Sendable {
    public enum Kind: String, Decodable, Sendable {
        /// Turns requests into calls.
        case reader
        /// Writes prose.
        case generator
    }

    /// What the file says of itself.
    public struct Info: Decodable, Hashable, Sendable {
        public let name: String
        public let version: String
        public let kind: Kind
        /// Whether responses have a ``NeedleResponse/confidence``.
        public let calibrated: Bool
        public let bytes: Int
    }

    public let url: URL
    public let info: Info
    nonisolated(unsafe) let handle: OpaquePointer?

    private static let bundled = Result {
        guard let url = Bundle.module.url(forResource: "needle-base", withExtension: "safetensors") else {
            throw NeedleError.file("needle-base.safetensors is missing from \(Bundle.module.bundlePath)")
        }
        return try NeedleModel(contentsOf: url)
    }

    /// The reader that comes with the package.
    public static var base: NeedleModel {
        get throws { try bundled.get() }
    }

    /// Maps a file, which must not change while the model or an agent made from it is alive.
    public init(contentsOf url: URL) throws {
        let path = try url.localPath()
        var opened: OpaquePointer?
        try NeedleError.check { error in path.withText { needle_model_open($0, $1, &opened, error) } }
        let info: Info
        do {
            let describe = { needle_model_describe(opened, $0 as UnsafeMutablePointer<needle_output>) }
            info = try withOutput(first: describe, again: describe) {
                try JSONDecoder().decode(Info.self, from: Data($0))
            }
        } catch {
            needle_model_close(opened)
            throw error
        }
        (self.url, self.info, handle) = (url, info, opened)
        if info.kind == .reader && !info.calibrated {
            NSLog("%@", "Needle: \(path) is not calibrated, so `confidence` is nil: see `needle calibrate`")
        }
    }

    deinit {
        needle_model_close(handle)
    }
}
