import SwiftUI

@main
struct SampleApp: App {
    var body: some Scene {
        WindowGroup { HomeView() }
    }
}

struct HomeView: View {
    @State private var home = Home()
    @State private var request = ""

    var body: some View {
        Form {
            Section {
                TextField("Type or dictate a request", text: $request)
                    .submitLabel(.send)
                    .onSubmit(send)
            } footer: {
                Text(home.status)
            }
            Section("Lights") {
                ForEach(Home.Room.allCases, id: \.self) { room in
                    ProgressView(room.rawValue.capitalized, value: Double(home.brightness[room] ?? 0), total: 100)
                }
            }
            Section("Heating") {
                LabeledContent("Thermostat", value: "\(home.thermostat.formatted()) °C")
            }
        }
        .task { await home.start() }
        .onDisappear { home.stop() }
    }

    private func send() {
        let text = request
        request = ""
        Task { await home.hear(text) }
    }
}
