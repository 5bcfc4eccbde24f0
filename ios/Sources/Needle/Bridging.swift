// The C API's conventions for text, output and errors, in Swift's terms.

internal import CNeedle
import Foundation

/// Input for the core. A string's is best copied to an array: `Data.init` costs a dynamic cast.
typealias Bytes = ContiguousBytes & Sendable

extension ContiguousBytes {
    func withText<Value>(_ body: (UnsafePointer<CChar>?, Int) -> Value) -> Value {
        withUnsafeBytes { body($0.baseAddress?.assumingMemoryBound(to: CChar.self), $0.count) }
    }
}

/// Calls `first` with no room, to learn the output's size, and then `again` with exactly that much.
func withOutput<Value>(
    first: (UnsafeMutablePointer<needle_output>) -> needle_status,
    again: (UnsafeMutablePointer<needle_output>) -> needle_status,
    read: (UnsafeRawBufferPointer) throws -> Value
) throws -> Value {
    var output = needle_output()
    var status = first(&output)
    return try withUnsafeTemporaryAllocation(of: CChar.self, capacity: output.length) { room in
        if status == NEEDLE_BUFFER_TOO_SMALL {
            output.data = room.baseAddress
            output.capacity = room.count
            status = again(&output)
        }
        guard status == NEEDLE_OK else { throw NeedleError(status, "the core refused the call") }
        return try read(UnsafeRawBufferPointer(start: output.data, count: output.length))
    }
}

extension String {
    /// A NUL within the string is passed on like any other character.
    func withText<Value>(_ body: (UnsafePointer<CChar>, Int) -> Value) -> Value {
        withCString { body($0, utf8.count) }
    }
}

extension URL {
    func localPath() throws -> String {
        guard isFileURL else { throw NeedleError.invalidArgument("\(self) is not a file URL") }
        return path
    }
}

extension Int32 {
    init(_ value: Int, named name: String, least: Int32 = 0) throws {
        guard let exact = Int32(exactly: value), exact >= least else {
            throw NeedleError.invalidArgument("\(name) must be from \(least) to \(Int32.max), not \(value)")
        }
        self = exact
    }
}

extension NeedleError {
    init(_ status: needle_status, _ message: String) {
        switch status {
        case NEEDLE_INVALID_SCHEMA: self = .invalidSchema(message)
        case NEEDLE_INVALID_MODEL: self = .invalidModel(message)
        case NEEDLE_IO_ERROR: self = .file(message)
        case NEEDLE_OUT_OF_MEMORY: self = .outOfMemory
        default: self = .invalidArgument(message)
        }
    }

    /// Throws what a function of the core reports through its `error` parameter.
    static func check(_ body: (UnsafeMutablePointer<needle_error>) -> needle_status) throws {
        var error = needle_error()
        let status = body(&error)
        guard status != NEEDLE_OK else { return }
        let message = withUnsafeBytes(of: error.message) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
        throw NeedleError(status, message)
    }
}
