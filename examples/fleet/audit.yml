# Audits the agents on every machine of an inventory, and gathers the reports for `sandgauge fleet`.
#
#   ansible-playbook -i inventory audit.yml
#   sandgauge fleet reports --roster roster.txt
#
# docs/fleet.md lists the variables.
---
- name: Audit each machine's coding agents
  hosts: all
  become: "{{ sandgauge_user is defined }}"
  become_user: "{{ sandgauge_user | default(omit) }}"
  gather_facts: false
  vars:
    results: "{{ sandgauge_results | default(lookup('env', 'PWD'), true) }}"
    folder: "{{ ansible_facts.env.HOME }}/.local/share/sandgauge"
    audit:
      - "{{ folder }}/sandgauge"
      - audit
      - --label={{ inventory_hostname }}
      - --workdir={{ sandgauge_project | default(folder + '/project') }}
      - --out={{ folder }}/report.json

  tasks:
    # Before any machine is reached, so that one which can't be is still expected.
    - name: Write the roster
      ansible.builtin.copy:
        content: "{{ groups['all'] | join('\n') }}\n"
        dest: "{{ results }}/roster.txt"
        mode: "0644"
      delegate_to: localhost
      become: false
      run_once: true

    - name: Find the user's home and shell
      ansible.builtin.setup:
        gather_subset: ["!all", "!min", env, user]

    - name: Refuse to audit root by mistake
      ansible.builtin.assert:
        that: ansible_facts.user_uid != 0 or sandgauge_user is defined
        fail_msg: This would audit root's agents. Set sandgauge_user to the person who uses this machine.
        quiet: true

    - name: Make an empty project
      ansible.builtin.file:
        path: "{{ folder }}/project"
        state: directory
        mode: "0700"

    - name: Copy the program
      ansible.builtin.copy:
        src: "{{ sandgauge_binary | default(lookup('pipe', 'command -v sandgauge || echo sandgauge')) }}"
        dest: "{{ folder }}/sandgauge"
        mode: "0755"

    - name: Remove the last report, so that it is never gathered as a new one
      ansible.builtin.file:
        path: "{{ folder }}/report.json"
        state: absent

    # The user's own shell gives the PATH and the variables with which their agents really start.
    # Exit status 1 and 2 are results, which the report explains.
    - name: Run the audit
      ansible.builtin.command:
        argv:
          - "{{ ansible_facts.user_shell }}"
          - -lic
          - exec {{ (audit + sandgauge_options | default([])) | map('quote') | join(' ') }}
        stdin: ""
      timeout: 1800
      register: audited
      changed_when: false
      failed_when: audited.rc not in [0, 1, 2]

    - name: Gather the report
      ansible.builtin.fetch:
        src: "{{ folder }}/report.json"
        dest: "{{ results }}/reports/{{ inventory_hostname }}/{{ now(utc=true, fmt='%Y%m%dT%H%M%SZ') }}.json"
        flat: true
