untrusted comment: signature from minisign secret key
RUR6kqChH0RdMTQBSirUT0MJsFdsRUUV01ShQHH+Ez6+hEP2zHfvYpSw5ChmTehJrjG0RWEfQP1nwFIb2ZG/EDE8ix68WY6C/g4=
trusted comment: umbriel-mcp 0.5.0
rO0ef/+4/6p7Qdu7yR6+Vn5LTClV8XJSuk73rDZsjaNsPEiZBJgMGt5Zow1EdbvFjmfxwrhYDCRwBAwI8HCPCg==
