# The session's own variables.
server: session
routed: false
tools:
  set_variable:
    risk: low
    readOnly: true
    reads: []
    assigns: {variable: "{arguments.name}", value: "{arguments.value}"}
    phrases:
      - "(set [the] [variable] {word:name} to|let {word:name} be) {item:value}"
      - {say: "set [the] variable {word:name} to {text:value}", cost: 0.3}
    asks: set {{ arguments.name }}
    says: Set {{ arguments.name }} to {{ arguments.value | excerpt(80) | sentence }}
