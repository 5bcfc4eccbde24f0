// Runs after the documentation's snippets, in an app that depends on the package by URL and tag.

import Foundation
import Needle

@MainActor func probe() async throws {
    setlocale(LC_ALL, "")
    print("decimal point:", String(cString: localeconv().pointee.decimal_point))

    let home = Home()
    let agent = try await NeedleAgent(tools: [SetThermostat(home: home)], facts: "locale: en-US")
    print("point:", try await agent.complete("set the thermostat to 21.5 degrees").functionCalls.map(\.arguments))
    try await agent.reset()
    try await agent.setFacts("locale: de-DE")
    print("comma:", try await agent.complete("set the thermostat to 21,5 degrees").functionCalls.map(\.arguments))

    await home.start()
    await home.hear("set the thermostat to 18 degrees")
    print("sample:", home.thermostat, home.status)
}
