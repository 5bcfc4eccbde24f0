import Foundation
import Needle
import Observation

/// The sample's state, and the agent that changes it.
@MainActor @Observable
final class Home {
    enum Room: String, Decodable, CaseIterable {
        case kitchen, bedroom, hall
    }

    var brightness: [Room: Int] = [:]
    var thermostat = 20.0
    private(set) var status = "Try “dim the kitchen to 30 percent”."

    private var agent: NeedleAgent?

    func start() async {
        do {
            agent = try await NeedleAgent(tools: [SetBrightness(home: self), SetThermostat(home: self)])
        } catch {
            status = error.localizedDescription
        }
    }

    func stop() {
        agent = nil
    }

    func hear(_ request: String) async {
        guard let agent else { return }
        do {
            // Both tools are harmless to repeat, so corrections such as "make that 50" are approved too.
            status = Self.describe(try await agent.run(request) { _ in true })
        } catch {
            status = error.localizedDescription
        }
    }

    private static func describe(_ response: NeedleResponse) -> String {
        if let error = response.error { return error }
        guard let withheld = response.withheld.first else {
            return response.type == .respond ? "Done." : "I can set the lights and the thermostat."
        }
        let fields = withheld.fields.joined(separator: " and ")
        return switch withheld.reason {
        case .missingArgument, .ambiguous: "Which \(fields)?"
        case .invalidArgument: "That is out of range for \(fields)."
        case .lowConfidence: "Please say that another way."
        case .negated, .declined: "Left as it is."
        }
    }
}

struct SetBrightness: NeedleTool {
    struct Arguments: Decodable {
        let room: Home.Room
        let percent: Int
    }

    let name = "set_brightness"
    let description = "Dim or brighten the lights in a room."
    let parameters: NeedleSchema = ["room": .choice(of: Home.Room.self), "percent": .integer(minimum: 0, maximum: 100)]
    let home: Home

    @MainActor func call(arguments: Arguments) -> String {
        home.brightness[arguments.room] = arguments.percent
        return "done"
    }
}

struct SetThermostat: NeedleTool {
    struct Arguments: Decodable {
        let degrees: Double
    }

    let name = "set_thermostat"
    let description = "Set the thermostat's temperature."
    let parameters: NeedleSchema = ["degrees": .number(minimum: 5, maximum: 30)]
    let home: Home

    @MainActor func call(arguments: Arguments) -> String {
        home.thermostat = arguments.degrees
        return "done"
    }
}
