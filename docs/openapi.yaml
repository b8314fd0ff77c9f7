openapi: 3.0.3
info:
  title: SLASSY
  version: '1'
  description: Upload studies, learn metamodels from them, and assess designs.
paths:
  /api/v1/analyses/{job_id}/:
    get:
      operationId: analyses_retrieve
      parameters:
      - in: path
        name: job_id
        schema:
          type: integer
        required: true
      tags:
      - Explaining
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: An analysis and its result
      description: It is a job, and can be cancelled as one.
  /api/v1/catalogue/:
    get:
      operationId: catalogue_retrieve
      tags:
      - Geometry
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Catalogue'
          description: ''
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
      summary: The feature types, and the combinations of them that your parts have
  /api/v1/designs/:
    get:
      operationId: designs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - Saved designs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSavedDesignList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Your saved designs of all parts, newest first
  /api/v1/designs/{design_id}/:
    get:
      operationId: designs_retrieve
      parameters:
      - in: path
        name: design_id
        schema:
          type: integer
        required: true
      tags:
      - Saved designs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedDesign'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A saved design
      description: It cannot be changed; its owner or an admin can delete it.
    delete:
      operationId: designs_destroy
      parameters:
      - in: path
        name: design_id
        schema:
          type: integer
        required: true
      tags:
      - Saved designs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a saved design
      description: It cannot be changed; its owner or an admin can delete it.
  /api/v1/designs/compare/:
    get:
      operationId: designs_compare_retrieve
      parameters:
      - in: query
        name: design
        schema:
          type: array
          items:
            type: integer
        description: 2 to 6 ids.
        required: true
      tags:
      - Saved designs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ComparedDesigns'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Saved designs side by side, of one part or of several
  /api/v1/fields/{field_id}/:
    get:
      operationId: fields_retrieve
      parameters:
      - in: path
        name: field_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Field'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A field
      description: Deleting it leaves its maximum as an ordinary target.
    delete:
      operationId: fields_destroy
      parameters:
      - in: path
        name: field_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a field
      description: Deleting it leaves its maximum as an ordinary target.
  /api/v1/fields/{field_id}/predict/:
    post:
      operationId: fields_predict_create
      parameters:
      - in: path
        name: field_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FieldQueryRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PredictedField'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The field of one design, with its hot spot, its error map and the verdict
        on its maximum
  /api/v1/groups/:
    get:
      operationId: groups_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - Accounts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedGroupList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The groups that a part can be restricted to, for admins
    post:
      operationId: groups_create
      tags:
      - Accounts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GroupRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Group'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to the groups that a part can be restricted to, for admins
  /api/v1/groups/{group_id}/:
    get:
      operationId: groups_retrieve
      parameters:
      - in: path
        name: group_id
        schema:
          type: integer
        required: true
      tags:
      - Accounts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Group'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A group, for admins
      description: It cannot be deleted while a part is restricted to it.
    delete:
      operationId: groups_destroy
      parameters:
      - in: path
        name: group_id
        schema:
          type: integer
        required: true
      tags:
      - Accounts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a group, for admins
      description: It cannot be deleted while a part is restricted to it.
  /api/v1/jobs/{job_id}/:
    get:
      operationId: jobs_retrieve
      parameters:
      - in: path
        name: job_id
        schema:
          type: integer
        required: true
      tags:
      - Learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A job
      description: It is `done` once each target that could be learnt has its release
        decided.
  /api/v1/jobs/{job_id}/cancel/:
    post:
      operationId: jobs_cancel_create
      parameters:
      - in: path
        name: job_id
        schema:
          type: integer
        required: true
      tags:
      - Learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Stop a job
      description: Targets that it has already finished keep their metamodels.
  /api/v1/me/:
    get:
      operationId: me_retrieve
      tags:
      - Accounts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Me'
              examples:
                A designer:
                  value:
                    id: 2
                    username: designer
                    role: designer
          description: ''
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
      summary: The user whom the token belongs to
  /api/v1/metamodels/{metamodel_id}/:
    get:
      operationId: metamodels_retrieve
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetamodelDetail'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A metamodel with its whole report
  /api/v1/metamodels/{metamodel_id}/drivers/:
    post:
      operationId: metamodels_drivers_create
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      tags:
      - Explaining
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DriversRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: 'Find what drives a metamodel: permutation importance, partial dependence,
        SHAP and Sobol indices'
  /api/v1/metamodels/{metamodel_id}/file/:
    get:
      operationId: metamodels_file_retrieve
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Download a metamodel
      description: '`slassy predict` and `metamodels.load` use the file with no server.'
  /api/v1/metamodels/{metamodel_id}/input-sets/:
    post:
      operationId: metamodels_input_sets_create
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      tags:
      - Explaining
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InputSetsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Compare sets of inputs on the runs that a metamodel was learnt from
  /api/v1/metamodels/{metamodel_id}/learning-curve/:
    get:
      operationId: metamodels_learning_curve_retrieve
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      tags:
      - Explaining
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LearningCurve'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: How the error falls with the number of runs
      description: The first request takes some seconds.
  /api/v1/metamodels/{metamodel_id}/python/:
    get:
      operationId: metamodels_python_retrieve
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      - in: query
        name: readable
        schema:
          type: boolean
          default: false
        description: Where the metamodel is a black box, export the best readable
          one, whose values differ.
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/x-python:
              schema:
                type: string
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Export a readable metamodel to Python
      description: The module's `predict(design)` needs no library.
  /api/v1/metamodels/{metamodel_id}/release/:
    post:
      operationId: metamodels_release_create
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Metamodel'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: 'Make this version answer for its target: approve a new one, or roll
        back to an older one'
  /api/v1/metamodels/{metamodel_id}/track-record/:
    get:
      operationId: metamodels_track_record_list
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedScoreList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: How the metamodel did on each study that arrived while it was released
  /api/v1/metamodels/{metamodel_id}/workbook/:
    get:
      operationId: metamodels_workbook_retrieve
      parameters:
      - in: path
        name: metamodel_id
        schema:
          type: integer
        required: true
      - in: query
        name: readable
        schema:
          type: boolean
          default: false
        description: Where the metamodel is a black box, export the best readable
          one, whose values differ.
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Export a readable metamodel to Excel
      description: The workbook has live formulas and checks the domain.
  /api/v1/parts/:
    get:
      operationId: parts_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - Parts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPartList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The parts that you may see
      description: Process, tool concept and material are given by name.
    post:
      operationId: parts_create
      tags:
      - Parts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PartRequest'
            examples:
              A part:
                value:
                  name: Bracket
                  material: DC04
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Part'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to the parts that you may see
      description: Process, tool concept and material are given by name.
  /api/v1/parts/{part_id}/:
    get:
      operationId: parts_retrieve
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Parts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Part'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A part
      description: Deleting it deletes its studies and metamodels, and is refused
        once it has saved designs.
    patch:
      operationId: parts_partial_update
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Parts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPartRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Part'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Change a part
      description: Deleting it deletes its studies and metamodels, and is refused
        once it has saved designs.
    delete:
      operationId: parts_destroy
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Parts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a part
      description: Deleting it deletes its studies and metamodels, and is refused
        once it has saved designs.
  /api/v1/parts/{part_id}/assess/:
    post:
      operationId: parts_assess_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AssessRequest'
            examples:
              One design:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 0.1 in
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
              Many:
                value:
                  designs:
                  - X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  - X_T0_A0: 55
                    X_T0_W0: 0.1 in
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assessed'
              examples:
                One design:
                  value:
                    verdict: fail
                    targets:
                      F_form:
                        value: 2310.4
                        lower: 2262.1
                        upper: 2358.7
                        unit: kN
                        inside: true
                        limited: true
                        verdict: fail
                    design:
                      X_T0_A0: 55
                      X_T0_W0: 3
                      X_T0_L0: 3
                      X_T0_R1: 0.6
                      X_T0_R2: 0.3
                    derived: {}
                    findings:
                    - severity: error
                      kind: limit
                      message: F_form is 2310 kN, which is 110 kN above its limit
                        of 2200 kN.
                      advice: ''
                      targets:
                      - F_form
                      parameters: []
                Many:
                  value:
                    assessments:
                    - verdict: fail
                      targets:
                        F_form:
                          value: 2310.4
                          lower: 2262.1
                          upper: 2358.7
                          unit: kN
                          inside: true
                          limited: true
                          verdict: fail
            text/tab-separated-values:
              schema:
                type: string
              example: "verdict\tF_form [kN]\tF_form lower\tF_form upper\tF_form inside\tF_form
                verdict\r\nfail\t2310.4\t2262.1\t2358.7\ttrue\tfail\r\n"
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The verdict on one design, or on up to 100,000
      description: |-
        Names may carry a unit (`width [in]`), and so may values (`"0.1 in"`). Inputs that the studies varied are
        required. Those that they held fixed may be left out; another value for one gives `unknown`.
  /api/v1/parts/{part_id}/cad/assess/:
    post:
      operationId: parts_cad_assess_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - CAD files
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ParameterFileRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AssessedFile'
            text/tab-separated-values:
              schema:
                type: string
              example: "verdict\tF_form [kN]\tF_form lower\tF_form upper\tF_form inside\tF_form
                verdict\r\nfail\t2310.4\t2262.1\t2358.7\ttrue\tfail\r\n"
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Assess the designs in a CAD parameter file
      description: It may be a CATIA design table, SolidWorks equations or NX expressions.
        Nothing is stored.
  /api/v1/parts/{part_id}/cad/export/:
    post:
      operationId: parts_cad_export_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - CAD files
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportDesignsRequest'
            examples:
              A design table:
                value:
                  system: catia
                  designs:
                  - X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  names:
                  - TOOTH_01
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Write designs as CAD parameter files
      description: CATIA gets one design table. SolidWorks and NX get a file for each
        design, and several come zipped.
  /api/v1/parts/{part_id}/changes/:
    get:
      operationId: parts_changes_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Parts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedChangeList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Who changed the part's runs, limits, rules and releases, newest first
  /api/v1/parts/{part_id}/columns/:
    get:
      operationId: parts_columns_retrieve
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Parts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PartColumns'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The columns of the part's studies, ignored ones too
    patch:
      operationId: parts_columns_partial_update
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Parts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCorrectionsRequest'
            examples:
              A better name:
                value:
                  columns:
                    contact:
                      name: tool contact
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Corrected'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Correct names, roles, units and kinds, all or nothing
      description: |-
        A new unit converts no number.

        The metamodels that rest on a corrected column stop answering at once, and learning starts by itself.
  /api/v1/parts/{part_id}/derived/:
    get:
      operationId: parts_derived_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDerivedList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Named formulas on the inputs
      description: Assessments show them, and rules can use them.
    post:
      operationId: parts_derived_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DerivedRequest'
            examples:
              A ratio:
                value:
                  name: ratio
                  formula: X_T0_L0 / X_T0_W0
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Derived'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to named formulas on the inputs
      description: Assessments show them, and rules can use them.
  /api/v1/parts/{part_id}/derived/{id}/:
    get:
      operationId: parts_derived_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Derived'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A derived quantity
      description: It cannot be renamed or deleted while another formula uses it.
    patch:
      operationId: parts_derived_partial_update
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedDerivedRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Derived'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Change a derived quantity
      description: It cannot be renamed or deleted while another formula uses it.
    delete:
      operationId: parts_derived_destroy
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a derived quantity
      description: It cannot be renamed or deleted while another formula uses it.
  /api/v1/parts/{part_id}/derived/drucker-prager/:
    post:
      operationId: parts_derived_drucker_prager_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StrengthsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Derived'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add the Drucker–Prager cohesion and friction angle to the part's derived
        quantities
  /api/v1/parts/{part_id}/designs/:
    get:
      operationId: parts_designs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Saved designs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSavedDesignList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Everyone's saved designs of the part
      description: Saving one assesses it.
    post:
      operationId: parts_designs_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Saved designs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SavedDesignRequest'
            examples:
              Save it:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  name: Wide teeth
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedDesign'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to everyone's saved designs of the part
      description: Saving one assesses it.
  /api/v1/parts/{part_id}/explain/:
    post:
      operationId: parts_explain_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QuestionRequest'
            examples:
              A design:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Explanation'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Why each target gets its prediction
  /api/v1/parts/{part_id}/features/:
    get:
      operationId: parts_features_retrieve
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Geometry
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Geometry'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: 'The geometry that the part''s studies were made with: one primary
        feature, and any secondary ones'
      description: |-
        An input named like a dimension sets that dimension. The others count as held fixed at the values here.
        An empty list leaves the part without geometry. `density` is that of the part's material.
    put:
      operationId: parts_features_update
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GeometryRequest'
            examples:
              A toothed cup:
                value:
                  features:
                  - kind: tooth
                    dimensions:
                      X_T0_N: 30
                  - kind: cup
                  density: 7850
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Geometry'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: 'Replace the geometry that the part''s studies were made with: one
        primary feature, and any secondary ones'
      description: |-
        An input named like a dimension sets that dimension. The others count as held fixed at the values here.
        An empty list leaves the part without geometry. `density` is that of the part's material.
  /api/v1/parts/{part_id}/fields/:
    get:
      operationId: parts_fields_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedFieldList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The part's fields and curves, each with the report of its released
        metamodel
  /api/v1/parts/{part_id}/form/:
    get:
      operationId: parts_form_retrieve
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Form'
              examples:
                Shortened:
                  value:
                    id: 1
                    name: Toothed cup
                    synthetic: true
                    revision: 0b0e6f0c-5d0b-4f0e-9a55-3f6f3c1d7a42
                    parameters:
                    - name: X_T0_W0
                      identifier: X_T0_W0
                      meaning: tooth width
                      group: Tooth
                      kind: number
                      unit: mm
                      si:
                        unit: m
                        factor: 0.001
                        offset: 0
                      required: true
                      default: null
                      typical: 2.5
                      low: 2
                      high: 3
                      levels:
                      - 2
                      - 2.5
                      - 3
                      integer: false
                      categories: []
                    targets:
                    - name: F_form
                      meaning: forming force
                      unit: kN
                      limit:
                        lower: null
                        upper: 2200
                        advice: ''
                      metamodel: 1
                    rules:
                    - formula: X_T0_R1 <= X_T0_W0 / 2
                      severity: error
                      advice: ''
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: What a design of this part consists of
      description: Its parameters with units, studied ranges and categories; its targets
        with their limits; and its rules.
  /api/v1/parts/{part_id}/jobs/:
    get:
      operationId: parts_jobs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedJobList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The part's jobs, newest first
  /api/v1/parts/{part_id}/learn/:
    post:
      operationId: parts_learn_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Learning
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LearnRequest'
            examples:
              The published procedure:
                value:
                  protocol: paper
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Learn all the part's targets
      description: This supersedes the part's unfinished jobs.
  /api/v1/parts/{part_id}/limits/:
    get:
      operationId: parts_limits_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLimitList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The limits on the part's targets
      description: |-
        A new limit replaces both bounds of the target's earlier one.

        On a target with classes it bounds the probability of one, as in `"upper": "5%"`. Of yes and no, of 1 and
        0, or of above and below a cut, the `class` is the first unless it is named.
    post:
      operationId: parts_limits_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LimitRequest'
            examples:
              A press's force:
                value:
                  target: F_form
                  upper: 2.2 MN
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Limit'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to the limits on the part's targets
      description: |-
        A new limit replaces both bounds of the target's earlier one.

        On a target with classes it bounds the probability of one, as in `"upper": "5%"`. Of yes and no, of 1 and
        0, or of above and below a cut, the `class` is the first unless it is named.
  /api/v1/parts/{part_id}/limits/{id}/:
    get:
      operationId: parts_limits_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Limit'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A limit
    delete:
      operationId: parts_limits_destroy
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a limit
  /api/v1/parts/{part_id}/map/:
    post:
      operationId: parts_map_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MapRequest'
            examples:
              Width and length:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  x: X_T0_W0
                  y: X_T0_L0
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Region'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The targets and the verdict over two parameters, with the others as
        in the design
  /api/v1/parts/{part_id}/metamodels/:
    get:
      operationId: parts_metamodels_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Metamodels
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMetamodelList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Every version for each of the part's targets, newest first
  /api/v1/parts/{part_id}/next-runs/:
    post:
      operationId: parts_next_runs_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Planning runs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NextRunsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Plan the runs that most reduce the uncertainty of the released metamodels
  /api/v1/parts/{part_id}/optimise/:
    post:
      operationId: parts_optimise_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OptimiseRequest'
            examples:
              Least force:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  goals:
                  - target: F_form
                    direction: minimise
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suggestions'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: 'Among the designs that pass: the best for one goal, or the Pareto
        front of two'
  /api/v1/parts/{part_id}/planned-runs/:
    get:
      operationId: parts_planned_runs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      - in: query
        name: pending
        schema:
          type: boolean
          default: false
        description: Only the runs that have no result yet.
      tags:
      - Planning runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPlannedRunList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The planned runs
      description: One is done once a study is uploaded that has a run with its values.
    post:
      operationId: parts_planned_runs_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Planning runs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WantedDesignRequest'
            examples:
              A run:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlannedRun'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Ask for one design to be run
      description: Designers may, too.
  /api/v1/parts/{part_id}/planned-runs/{form}/:
    get:
      operationId: parts_planned_runs_retrieve
      parameters:
      - in: path
        name: form
        schema:
          type: string
          enum:
          - catia
          - csv
          - xlsx
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Planning runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
            text/plain:
              schema:
                type: string
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The pending runs, to be filled in and uploaded as a study
  /api/v1/parts/{part_id}/plans/:
    post:
      operationId: parts_plans_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Planning runs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlanRequest'
            examples:
              ARangeAndACategory:
                value:
                  inputs:
                  - name: t [mm]
                    lower: 1
                    upper: 3
                  - name: oil
                    values:
                    - A
                    - B
                summary: A range and a category
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Plan a study from ranges
      description: Designs that break a rule of error severity are left out or replaced.
  /api/v1/parts/{part_id}/preparation/:
    get:
      operationId: parts_preparation_retrieve
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preparation'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The cuts, groups and filters that the part is learnt with
      description: A change starts learning.
    patch:
      operationId: parts_preparation_partial_update
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Learning
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPreparationRequest'
            examples:
              No filters:
                value:
                  outliers: null
                  impute: false
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preparation'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Change the cuts, groups and filters that the part is learnt with
      description: A change starts learning.
  /api/v1/parts/{part_id}/profile/:
    post:
      operationId: parts_profile_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileRequest'
            examples:
              Along the width:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  parameters:
                  - X_T0_W0
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Curves'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The targets and the verdict along each parameter's studied range, with
        the others as in the design
  /api/v1/parts/{part_id}/rules/:
    get:
      operationId: parts_rules_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRuleList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: Formulas that a design must satisfy
      description: A broken rule of severity `error` fails it.
    post:
      operationId: parts_rules_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RuleRequest'
            examples:
              A rule:
                value:
                  formula: X_T0_R1 <= X_T0_W0 / 2
                  severity: error
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rule'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to formulas that a design must satisfy
      description: A broken rule of severity `error` fails it.
  /api/v1/parts/{part_id}/rules/{id}/:
    get:
      operationId: parts_rules_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rule'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A rule
    patch:
      operationId: parts_rules_partial_update
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRuleRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rule'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Change a rule
    delete:
      operationId: parts_rules_destroy
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Limits and rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a rule
  /api/v1/parts/{part_id}/runs/:
    get:
      operationId: parts_runs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      - in: query
        name: sort
        schema:
          type: string
          minLength: 1
        description: A parameter's name; `-name` for descending.
      - in: query
        name: state
        schema:
          enum:
          - used
          - failed
          - excluded
          type: string
          minLength: 1
        description: |-
          * `used` - used
          * `failed` - failed
          * `excluded` - excluded
      - in: query
        name: study
        schema:
          type: integer
      - in: query
        name: where
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
        description: Such as `width >= 2.5 mm`.
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRunList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A part's runs over all its studies, failed and excluded ones too
  /api/v1/parts/{part_id}/runs/export/:
    get:
      operationId: parts_runs_export_retrieve
      parameters:
      - in: query
        name: form
        schema:
          enum:
          - csv
          - xlsx
          type: string
          default: csv
          minLength: 1
        description: |-
          * `csv` - csv
          * `xlsx` - xlsx
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      - in: query
        name: sort
        schema:
          type: string
          minLength: 1
        description: A parameter's name; `-name` for descending.
      - in: query
        name: state
        schema:
          enum:
          - used
          - failed
          - excluded
          type: string
          minLength: 1
        description: |-
          * `used` - used
          * `failed` - failed
          * `excluded` - excluded
      - in: query
        name: study
        schema:
          type: integer
      - in: query
        name: where
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
        description: Such as `width >= 2.5 mm`.
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A part's runs as CSV or Excel
  /api/v1/parts/{part_id}/shape/:
    post:
      operationId: parts_shape_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QuestionRequest'
            examples:
              A design:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Shape'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: 'The design''s geometry: its problems, or its mass, sketches and mesh'
  /api/v1/parts/{part_id}/shape/step/:
    post:
      operationId: parts_shape_step_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QuestionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            model/step:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The design as a solid for CAD, in mm
  /api/v1/parts/{part_id}/shape/stl/:
    post:
      operationId: parts_shape_stl_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QuestionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            model/stl:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The design as a solid for CAD, in mm
  /api/v1/parts/{part_id}/signals/:
    get:
      operationId: parts_signals_retrieve
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Signals'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: How the part's recordings are read, and the inputs that they give
    post:
      operationId: parts_signals_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignalSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Read the part's recordings with other settings
  /api/v1/parts/{part_id}/signals/inputs/:
    post:
      operationId: parts_signals_inputs_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewRecordingRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignalInputs'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: A new recording's inputs, to put into a design for `assess`
      description: Nothing is stored.
  /api/v1/parts/{part_id}/studies/:
    get:
      operationId: parts_studies_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStudyList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A part's studies
    post:
      operationId: parts_studies_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Import a study, all or nothing; learning then starts by itself
      description: 'Runs that the part already has are not added again: the answer
        is 200 and the study that holds them.'
  /api/v1/parts/{part_id}/studies/preview/:
    post:
      operationId: parts_studies_preview_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: How a file would be imported
      description: Nothing is stored.
  /api/v1/parts/{part_id}/suggest/:
    post:
      operationId: parts_suggest_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SuggestRequest'
            examples:
              Keep the angle:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  locked:
                  - X_T0_A0
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suggestions'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The smallest changes that pass every limit and rule inside the studied
        domain, smallest first
      description: A design that needs no change is its own suggestion.
  /api/v1/parts/{part_id}/tolerances/:
    post:
      operationId: parts_tolerances_create
      parameters:
      - in: path
        name: part_id
        schema:
          type: integer
        required: true
      tags:
      - Assessing
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TolerancesRequest'
            examples:
              ± 0.05 mm:
                value:
                  design:
                    X_T0_A0: 55
                    X_T0_W0: 3
                    X_T0_L0: 3
                    X_T0_R1: 0.6
                    X_T0_R2: 0.3
                  tolerances:
                    X_T0_R1: 0.05
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scatter'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: The share of parts, from 0 to 1, that are out of limits when the parameters
        scatter
  /api/v1/planned-runs/{planned_run_id}/:
    get:
      operationId: planned_runs_retrieve
      parameters:
      - in: path
        name: planned_run_id
        schema:
          type: integer
        required: true
      tags:
      - Planning runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PlannedRun'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A planned run
      description: An engineer may remove it, and so may whoever asked for it.
    delete:
      operationId: planned_runs_destroy
      parameters:
      - in: path
        name: planned_run_id
        schema:
          type: integer
        required: true
      tags:
      - Planning runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a planned run
      description: An engineer may remove it, and so may whoever asked for it.
  /api/v1/recordings/{recording_id}/:
    get:
      operationId: recordings_retrieve
      parameters:
      - in: path
        name: recording_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The file as it was uploaded
    delete:
      operationId: recordings_destroy
      parameters:
      - in: path
        name: recording_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Remove a recording
      description: The part learns again without it.
  /api/v1/runs/{run_id}/:
    get:
      operationId: runs_retrieve
      parameters:
      - in: path
        name: run_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A run
    patch:
      operationId: runs_partial_update
      parameters:
      - in: path
        name: run_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRunChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Exclude a run with a reason, take it back, or keep a suspected failure
        value as a result
  /api/v1/shape/:
    post:
      operationId: shape_create
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GeometryRequest'
            examples:
              A toothed cup:
                value:
                  features:
                  - kind: tooth
                    dimensions:
                      X_T0_N: 30
                  - kind: cup
                  density: 7850
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Shape'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: 'Build any combination of features: its problems, or its mass, sketches
        and mesh'
  /api/v1/shape/step/:
    post:
      operationId: shape_step_create
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GeometryRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            model/step:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Any combination of features as a solid for CAD, in mm
  /api/v1/shape/stl/:
    post:
      operationId: shape_stl_create
      tags:
      - Geometry
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GeometryRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            model/stl:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Any combination of features as a solid for CAD, in mm
  /api/v1/studies/{study_id}/:
    get:
      operationId: studies_retrieve
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A study
      description: It cannot be deleted once learning has used it; exclude its runs
        instead.
    delete:
      operationId: studies_destroy
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Delete a study
      description: It cannot be deleted once learning has used it; exclude its runs
        instead.
  /api/v1/studies/{study_id}/correlations/:
    post:
      operationId: studies_correlations_create
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Explaining
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Find a study's correlations and its graphical Gaussian model
  /api/v1/studies/{study_id}/exclusion/:
    post:
      operationId: studies_exclusion_create
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReasonRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Leave all runs of a study out of learning
    delete:
      operationId: studies_exclusion_destroy
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '429':
          $ref: '#/components/responses/429'
      summary: Take all runs of a study back
  /api/v1/studies/{study_id}/fields/:
    post:
      operationId: studies_fields_create
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FieldUploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Field'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add a field or a curve to runs of a study, all or nothing; learning
        then starts by itself
      description: A file's name gives its run's place in the study (`run_7.vtu`),
        or a table has a column `run`.
  /api/v1/studies/{study_id}/file/:
    get:
      operationId: studies_file_retrieve
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Studies and runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The file as it was uploaded
  /api/v1/studies/{study_id}/recordings/:
    get:
      operationId: studies_recordings_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRecordingList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: The recordings of a study's runs
    post:
      operationId: studies_recordings_create
      parameters:
      - in: path
        name: study_id
        schema:
          type: integer
        required: true
      tags:
      - Fields and signals
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/AttachRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Attach recordings to the runs that they are named after
      description: Their features become inputs.
  /api/v1/users/:
    get:
      operationId: users_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - Accounts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedUserList'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: All users, for admins
    post:
      operationId: users_create
      tags:
      - Accounts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Add to all users, for admins
  /api/v1/users/{user_id}/:
    get:
      operationId: users_retrieve
      parameters:
      - in: path
        name: user_id
        schema:
          type: integer
        required: true
      tags:
      - Accounts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
      summary: A user, for admins
      description: Users are switched off instead of deleted, so that the change log
        stays whole.
    patch:
      operationId: users_partial_update
      parameters:
      - in: path
        name: user_id
        schema:
          type: integer
        required: true
      tags:
      - Accounts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedUserRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '415':
          $ref: '#/components/responses/415'
        '429':
          $ref: '#/components/responses/429'
      summary: Change a user, for admins
      description: Users are switched off instead of deleted, so that the change log
        stays whole.
components:
  schemas:
    Analysis:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        part:
          type: integer
          readOnly: true
        analysis:
          type: string
          readOnly: true
          description: Empty for learning.
        state:
          allOf:
          - $ref: '#/components/schemas/StateEnum'
          readOnly: true
        progress:
          type: number
          format: double
          maximum: 1
          minimum: 0
        problem:
          type: string
        result:
          type: object
          additionalProperties: {}
          nullable: true
          description: As in Python, once the state is `done`.
      required:
      - analysis
      - id
      - part
      - problem
      - progress
      - result
      - state
    AssessRequest:
      oneOf:
      - $ref: '#/components/schemas/OneDesignRequest'
      - $ref: '#/components/schemas/ManyDesignsRequest'
    Assessed:
      oneOf:
      - $ref: '#/components/schemas/Assessment'
      - $ref: '#/components/schemas/Assessments'
    AssessedFile:
      type: object
      properties:
        system:
          allOf:
          - $ref: '#/components/schemas/SystemEnum'
          description: |-
            Any table counts as `catia`.

            * `catia` - catia
            * `solidworks` - solidworks
            * `nx` - nx
        notes:
          type: array
          items:
            type: string
        assessments:
          type: array
          items:
            $ref: '#/components/schemas/NamedAssessment'
      required:
      - assessments
      - notes
      - system
    Assessment:
      type: object
      properties:
        verdict:
          $ref: '#/components/schemas/VerdictEnum'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Estimate'
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: As it was read, with what the studies held fixed.
        derived:
          type: object
          additionalProperties:
            type: number
            format: double
            nullable: true
        findings:
          type: array
          items:
            $ref: '#/components/schemas/Finding'
      required:
      - targets
      - verdict
    AssessmentRequest:
      type: object
      properties:
        verdict:
          $ref: '#/components/schemas/VerdictEnum'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/EstimateRequest'
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: As it was read, with what the studies held fixed.
        derived:
          type: object
          additionalProperties:
            type: number
            format: double
            nullable: true
        findings:
          type: array
          items:
            $ref: '#/components/schemas/FindingRequest'
      required:
      - targets
      - verdict
    Assessments:
      type: object
      properties:
        assessments:
          type: array
          items:
            $ref: '#/components/schemas/Assessment'
      required:
      - assessments
    AttachRequest:
      type: object
      description: What is left out stays as it is.
      properties:
        rate:
          type: number
          format: double
          nullable: true
          description: Hz, if the files do not state it.
        trigger:
          type: string
          nullable: true
          maxLength: 200
        level:
          type: number
          format: double
          nullable: true
          description: The trigger's threshold.
        window:
          type: number
          format: double
          description: An impact's length in seconds; at first 0.2.
        bin_width:
          type: number
          format: double
          description: Of the FFT, in Hz; at first 4.
        kinds:
          type: array
          items:
            $ref: '#/components/schemas/KindsEnum'
          maxItems: 3
          minItems: 1
        decimal:
          allOf:
          - $ref: '#/components/schemas/DecimalEnum'
          description: |-
            Where a file leaves it open.

            * `.` - .
            * `,` - ,
        files:
          type: array
          items:
            type: string
            format: binary
          description: CSV, WAV or zip; repeatable.
        run:
          type: integer
          description: The run's number, for a single file of any name.
      required:
      - files
    Band:
      type: object
      properties:
        value:
          type: array
          items:
            type: number
            format: double
            nullable: true
        lower:
          type: array
          items:
            type: number
            format: double
            nullable: true
        upper:
          type: array
          items:
            type: number
            format: double
            nullable: true
        inside:
          type: array
          items:
            type: boolean
      required:
      - inside
      - lower
      - upper
      - value
    Batch:
      type: object
      properties:
        runs:
          type: array
          items:
            $ref: '#/components/schemas/PlannedRun'
      required:
      - runs
    Catalogue:
      type: object
      properties:
        feature_types:
          type: array
          items:
            $ref: '#/components/schemas/FeatureType'
        combinations:
          type: array
          items:
            $ref: '#/components/schemas/Combination'
      required:
      - combinations
      - feature_types
    Change:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        user:
          type: string
          nullable: true
          description: Null where SLASSY made the change itself.
        subject:
          $ref: '#/components/schemas/SubjectEnum'
        text:
          type: string
        created:
          type: string
          format: date-time
          readOnly: true
      required:
      - created
      - id
      - subject
      - text
      - user
    Column:
      type: object
      properties:
        name:
          type: string
        heading:
          type: string
        unit:
          type: string
        kind:
          type: string
          description: number or category
        role:
          type: string
          description: input, target or ignored
      required:
      - heading
      - kind
      - name
      - role
      - unit
    Combination:
      type: object
      properties:
        features:
          type: array
          items:
            type: string
          description: Empty for parts without geometry.
        parts:
          type: array
          items:
            $ref: '#/components/schemas/KnownPart'
      required:
      - features
      - parts
    ComparedDesigns:
      type: object
      properties:
        designs:
          type: array
          items:
            $ref: '#/components/schemas/SavedDesign'
        differing:
          type: array
          items:
            type: string
            maxLength: 300
          description: The parameters that are not the same in all of them.
      required:
      - designs
      - differing
    Corrected:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: '#/components/schemas/PartColumn'
        corrections:
          type: array
          items:
            type: string
          description: What has changed.
        job:
          type: integer
          nullable: true
          description: The job that now learns; null if nothing changed.
      required:
      - columns
      - corrections
      - job
    Curve:
      type: object
      properties:
        name:
          type: string
        unit:
          type: string
        values:
          type: array
          items:
            oneOf:
            - type: number
            - type: string
        verdicts:
          type: array
          items:
            $ref: '#/components/schemas/VerdictEnum'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Band'
      required:
      - name
      - targets
      - unit
      - values
      - verdicts
    Curves:
      type: object
      properties:
        curves:
          type: array
          items:
            $ref: '#/components/schemas/Curve'
      required:
      - curves
    DecimalEnum:
      enum:
      - .
      - ','
      type: string
      description: |-
        * `.` - .
        * `,` - ,
    Derived:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 100
        formula:
          type: string
          maxLength: 500
        unit:
          type: string
          maxLength: 50
      required:
      - formula
      - id
      - name
    DerivedRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        formula:
          type: string
          minLength: 1
          maxLength: 500
        unit:
          type: string
          maxLength: 50
      required:
      - formula
      - name
    Dimension:
      type: object
      properties:
        name:
          type: string
        meaning:
          type: string
        unit:
          type: string
        default:
          type: number
          format: double
        integer:
          type: boolean
      required:
      - default
      - integer
      - meaning
      - name
      - unit
    DirectionEnum:
      enum:
      - minimise
      - maximise
      type: string
      description: |-
        * `minimise` - minimise
        * `maximise` - maximise
    DistributionEnum:
      enum:
      - normal
      - uniform
      type: string
      description: |-
        * `normal` - normal
        * `uniform` - uniform
    DriversRequest:
      type: object
      properties:
        of:
          type: string
          minLength: 1
          description: The class to explain; by default the rarest.
    Estimate:
      type: object
      properties:
        value:
          type: number
          format: double
          nullable: true
        lower:
          type: number
          format: double
          nullable: true
          description: Of the 90% interval.
        upper:
          type: number
          format: double
          nullable: true
        unit:
          type: string
        inside:
          type: boolean
          description: Whether the design lies in the studied domain.
        verdict:
          $ref: '#/components/schemas/VerdictEnum'
        limited:
          type: boolean
          description: Without a limit it is `unknown`, and does not vote.
        class:
          type: string
          description: 'Of a target with classes: the one whose probability, from
            0 to 1, is meant.'
          maxLength: 200
        probabilities:
          type: object
          additionalProperties:
            type: number
            format: double
            nullable: true
          description: Of each class.
      required:
      - inside
      - limited
      - lower
      - unit
      - upper
      - value
      - verdict
    EstimateRequest:
      type: object
      properties:
        value:
          type: number
          format: double
          nullable: true
        lower:
          type: number
          format: double
          nullable: true
          description: Of the 90% interval.
        upper:
          type: number
          format: double
          nullable: true
        unit:
          type: string
        inside:
          type: boolean
          description: Whether the design lies in the studied domain.
        verdict:
          $ref: '#/components/schemas/VerdictEnum'
        limited:
          type: boolean
          description: Without a limit it is `unknown`, and does not vote.
        class:
          type: string
          description: 'Of a target with classes: the one whose probability, from
            0 to 1, is meant.'
          maxLength: 200
        probabilities:
          type: object
          additionalProperties:
            type: number
            format: double
            nullable: true
          description: Of each class.
      required:
      - inside
      - limited
      - lower
      - unit
      - upper
      - value
      - verdict
    Explanation:
      type: object
      properties:
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Reasons'
      required:
      - targets
    ExportDesignsRequest:
      type: object
      properties:
        system:
          $ref: '#/components/schemas/SystemEnum'
        designs:
          type: array
          items:
            type: object
            additionalProperties:
              oneOf:
              - type: number
              - type: string
              nullable: true
          maxItems: 10000
        names:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
          description: One for each of `designs`.
          maxItems: 10000
        saved:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          description: The ids of saved designs.
          maxItems: 10000
      required:
      - system
    Feature:
      type: object
      properties:
        kind:
          $ref: '#/components/schemas/FeatureKindEnum'
        variant:
          type: integer
          maximum: 9
          minimum: 0
          default: 0
          description: The 0 in X_T0_W0.
        dimensions:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
          description: By name, in mm and deg.
      required:
      - kind
    FeatureKindEnum:
      enum:
      - cup
      - plate
      - ring
      - tooth
      - strap
      - rib
      type: string
      description: |-
        * `cup` - cup
        * `plate` - plate
        * `ring` - ring
        * `tooth` - tooth
        * `strap` - strap
        * `rib` - rib
    FeatureRequest:
      type: object
      properties:
        kind:
          $ref: '#/components/schemas/FeatureKindEnum'
        variant:
          type: integer
          maximum: 9
          minimum: 0
          default: 0
          description: The 0 in X_T0_W0.
        dimensions:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
          description: By name, in mm and deg.
      required:
      - kind
    FeatureType:
      type: object
      properties:
        kind:
          type: string
        title:
          type: string
        primary:
          type: boolean
        fits:
          type: array
          items:
            type: string
          description: The primary features that take it.
        dimensions:
          type: array
          items:
            $ref: '#/components/schemas/Dimension'
          description: Of variant 0.
      required:
      - dimensions
      - fits
      - kind
      - primary
      - title
    Field:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 190
        unit:
          type: string
        axes:
          type: array
          items:
            type: array
            items:
              type: string
        maximum:
          type: string
          description: The target that a limit can bound.
        runs:
          type: integer
        report:
          type: object
          nullable: true
          additionalProperties: {}
          readOnly: true
      required:
      - axes
      - id
      - maximum
      - name
      - report
      - runs
      - unit
    FieldQueryRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        version:
          type: string
          default: ''
          description: That of an earlier answer.
      required:
      - design
    FieldUploadRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          description: Of the column or array, such as `stress [MPa]`.
          maxLength: 250
        files:
          type: array
          items:
            type: string
            format: binary
          description: Repeat for each mesh, table or zip archive.
          minItems: 1
        axes:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 250
          description: Repeat for each coordinate.
      required:
      - files
      - name
    Finding:
      type: object
      properties:
        severity:
          $ref: '#/components/schemas/SeverityEnum'
        kind:
          type: string
          description: One of geometry, limit, rule, domain, knowledge, failed_runs.
        message:
          type: string
        advice:
          type: string
        targets:
          type: array
          items:
            type: string
            maxLength: 300
        parameters:
          type: array
          items:
            type: string
            maxLength: 300
      required:
      - advice
      - kind
      - message
      - parameters
      - severity
      - targets
    FindingRequest:
      type: object
      properties:
        severity:
          $ref: '#/components/schemas/SeverityEnum'
        kind:
          type: string
          minLength: 1
          description: One of geometry, limit, rule, domain, knowledge, failed_runs.
        message:
          type: string
          minLength: 1
        advice:
          type: string
        targets:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
        parameters:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
      required:
      - advice
      - kind
      - message
      - parameters
      - severity
      - targets
    FocusEnum:
      enum:
      - everywhere
      - limits
      type: string
      description: |-
        * `everywhere` - everywhere
        * `limits` - limits
    Form:
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        synthetic:
          type: boolean
        revision:
          type: string
          format: uuid
          description: It changes with anything that an assessment depends on.
        parameters:
          type: array
          items:
            $ref: '#/components/schemas/FormParameter'
        targets:
          type: array
          items:
            $ref: '#/components/schemas/FormTarget'
        rules:
          type: array
          items:
            $ref: '#/components/schemas/FormRule'
      required:
      - id
      - name
      - parameters
      - revision
      - rules
      - synthetic
      - targets
    FormLimit:
      type: object
      properties:
        lower:
          type: number
          format: double
          nullable: true
        upper:
          type: number
          format: double
          nullable: true
        advice:
          type: string
      required:
      - advice
      - lower
      - upper
    FormParameter:
      type: object
      properties:
        name:
          type: string
        identifier:
          type: string
          description: The name in letters, digits and `_`, for CAD systems.
        meaning:
          type: string
        group:
          type: string
          description: The feature, or Material, Process or Tool.
        kind:
          $ref: '#/components/schemas/FormParameterKindEnum'
        unit:
          type: string
        si:
          allOf:
          - $ref: '#/components/schemas/Si'
          nullable: true
        required:
          type: boolean
        default:
          oneOf:
          - type: number
          - type: string
          nullable: true
          description: What stands in where a design gives no value.
        typical:
          oneOf:
          - type: number
          - type: string
          nullable: true
          description: A value to start a form with.
        low:
          type: number
          format: double
          nullable: true
          description: Of the studied range; null if it never varied.
        high:
          type: number
          format: double
          nullable: true
        levels:
          type: array
          items:
            type: number
            format: double
          description: Where the study was a grid.
        integer:
          type: boolean
        grouping:
          type: boolean
          description: It names a group; any other text or none is a new group.
        categories:
          type: array
          items:
            type: string
      required:
      - categories
      - default
      - group
      - high
      - identifier
      - integer
      - kind
      - levels
      - low
      - meaning
      - name
      - required
      - si
      - typical
      - unit
    FormParameterKindEnum:
      enum:
      - number
      - category
      type: string
      description: |-
        * `number` - Number
        * `category` - Category
    FormRule:
      type: object
      properties:
        formula:
          type: string
        severity:
          $ref: '#/components/schemas/SeverityEnum'
        advice:
          type: string
      required:
      - advice
      - formula
      - severity
    FormTarget:
      type: object
      properties:
        name:
          type: string
        meaning:
          type: string
        unit:
          type: string
        classes:
          type: array
          items:
            type: string
          description: Empty for a number.
        class:
          type: string
          description: 'Of a target with classes: the one whose probability, from
            0 to 1, is meant.'
          maxLength: 200
        limit:
          allOf:
          - $ref: '#/components/schemas/FormLimit'
          nullable: true
        metamodel:
          type: integer
          nullable: true
          description: The id of the released one.
      required:
      - limit
      - meaning
      - metamodel
      - name
      - unit
    Geometry:
      type: object
      properties:
        features:
          type: array
          items:
            $ref: '#/components/schemas/Feature'
          maxItems: 9
        density:
          type: number
          format: double
          maximum: 25000.0
          minimum: 100.0
          nullable: true
          description: kg/m³
      required:
      - features
    GeometryProblem:
      type: object
      properties:
        parameter:
          type: string
        message:
          type: string
      required:
      - message
      - parameter
    GeometryRequest:
      type: object
      properties:
        features:
          type: array
          items:
            $ref: '#/components/schemas/FeatureRequest'
          maxItems: 9
        density:
          type: number
          format: double
          maximum: 25000.0
          minimum: 100.0
          nullable: true
          description: kg/m³
      required:
      - features
    GoalRequest:
      type: object
      properties:
        target:
          type: string
          minLength: 1
          maxLength: 300
        direction:
          $ref: '#/components/schemas/DirectionEnum'
      required:
      - direction
      - target
    Group:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 150
      required:
      - id
      - name
    GroupRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 150
      required:
      - name
    HotSpot:
      type: object
      properties:
        node:
          type: integer
        point:
          type: array
          items:
            type: number
            format: double
        value:
          type: number
          format: double
      required:
      - node
      - point
      - value
    InputSetsRequest:
      type: object
      properties:
        sets:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
              minLength: 1
              maxLength: 300
            maxItems: 1000
          description: Each set's inputs and derived quantities, with * for any text.
            By default, all.
        percents:
          type: array
          items:
            type: number
            format: double
          description: Also cut each set down to these shares of its inputs.
          maxItems: 20
        learners:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 100
          maxItems: 20
    Job:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        part:
          type: integer
          readOnly: true
        state:
          allOf:
          - $ref: '#/components/schemas/StateEnum'
          readOnly: true
        progress:
          type: number
          format: double
          maximum: 1
          minimum: 0
        protocol:
          allOf:
          - $ref: '#/components/schemas/ProtocolEnum'
          readOnly: true
        seed:
          type: integer
          readOnly: true
        automatic:
          type: boolean
          readOnly: true
          description: Started because the part's runs changed.
        targets:
          type: array
          items:
            $ref: '#/components/schemas/Training'
        created:
          type: string
          format: date-time
          readOnly: true
        finished:
          type: string
          format: date-time
          readOnly: true
          nullable: true
      required:
      - automatic
      - created
      - finished
      - id
      - part
      - progress
      - protocol
      - seed
      - state
      - targets
    KindsEnum:
      enum:
      - peaks
      - mfcc
      - fft
      type: string
      description: |-
        * `peaks` - peaks
        * `mfcc` - mfcc
        * `fft` - fft
    KnownPart:
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        process:
          type: string
          nullable: true
          maxLength: 200
        tool_concept:
          type: string
          nullable: true
          maxLength: 200
        material:
          type: string
          nullable: true
          maxLength: 200
        releases:
          type: integer
          description: How many targets it answers for.
      required:
      - id
      - name
      - releases
    LearnRequest:
      type: object
      properties:
        protocol:
          allOf:
          - $ref: '#/components/schemas/ProtocolEnum'
          default: auto
        seed:
          type: integer
          maximum: 2147483647
          minimum: 0
          default: 0
    LearningCurve:
      type: object
      properties:
        learner:
          type: string
        runs:
          type: array
          items:
            type: integer
        rmse:
          type: array
          items:
            type: number
            format: double
        gain:
          type: number
          format: double
          description: The share by which twice the runs would lower the error.
        summary:
          type: string
      required:
      - gain
      - learner
      - rmse
      - runs
      - summary
    Limit:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        target:
          type: string
          maxLength: 300
        class:
          type: string
          description: 'Of a target with classes: the one whose probability, from
            0 to 1, is meant.'
          maxLength: 200
        unit:
          type: string
          readOnly: true
        lower:
          oneOf:
          - type: number
          - type: string
          nullable: true
        upper:
          oneOf:
          - type: number
          - type: string
          nullable: true
        advice:
          type: string
          maxLength: 500
        warnings:
          type: array
          items:
            type: string
          readOnly: true
          description: For each bound that was given without a unit and lies far from
            all results.
      required:
      - id
      - target
      - unit
      - warnings
    LimitRequest:
      type: object
      properties:
        target:
          type: string
          minLength: 1
          maxLength: 300
        class:
          type: string
          description: 'Of a target with classes: the one whose probability, from
            0 to 1, is meant.'
          maxLength: 200
        lower:
          oneOf:
          - type: number
          - type: string
          nullable: true
        upper:
          oneOf:
          - type: number
          - type: string
          nullable: true
        advice:
          type: string
          maxLength: 500
      required:
      - target
    ManyDesignsRequest:
      type: object
      properties:
        designs:
          type: array
          items:
            type: object
            additionalProperties:
              oneOf:
              - type: number
              - type: string
              nullable: true
          maxItems: 100000
        findings:
          type: boolean
          default: false
          description: For up to 1000 designs.
      required:
      - designs
    MapRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        x:
          type: string
          minLength: 1
          maxLength: 300
        y:
          type: string
          minLength: 1
          maxLength: 300
      required:
      - design
      - x
      - y
    Me:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        username:
          type: string
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        role:
          $ref: '#/components/schemas/RoleEnum'
      required:
      - id
      - username
    Metamodel:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        part:
          type: integer
        target:
          type: string
        unit:
          type: string
        job:
          type: integer
        released:
          type: boolean
        winner:
          type: string
        summary:
          type: string
        rmse:
          type: number
          format: double
          nullable: true
        cop:
          type: number
          format: double
          nullable: true
        auc:
          type: number
          format: double
          nullable: true
          description: Only for classes.
        log_loss:
          type: number
          format: double
          nullable: true
          description: Only for classes.
        version:
          type: integer
          minimum: 0
        digest:
          type: string
          maxLength: 64
        decision:
          type: string
          description: Why it was or was not released when it was learnt.
        withdrawn:
          type: string
          description: The correction after which it must never answer again.
        created:
          type: string
          format: date-time
          readOnly: true
      required:
      - auc
      - cop
      - created
      - digest
      - id
      - job
      - log_loss
      - part
      - released
      - rmse
      - summary
      - target
      - unit
      - version
      - winner
    MetamodelDetail:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        part:
          type: integer
        target:
          type: string
        unit:
          type: string
        job:
          type: integer
        released:
          type: boolean
        winner:
          type: string
        summary:
          type: string
        rmse:
          type: number
          format: double
          nullable: true
        cop:
          type: number
          format: double
          nullable: true
        auc:
          type: number
          format: double
          nullable: true
          description: Only for classes.
        log_loss:
          type: number
          format: double
          nullable: true
          description: Only for classes.
        report:
          type: object
          additionalProperties: {}
          description: As `model.report` in Python.
        runs:
          type: array
          items:
            type: integer
          readOnly: true
          description: The ids of the runs that it was learnt from.
        version:
          type: integer
          minimum: 0
        digest:
          type: string
          maxLength: 64
        decision:
          type: string
          description: Why it was or was not released when it was learnt.
        withdrawn:
          type: string
          description: The correction after which it must never answer again.
        created:
          type: string
          format: date-time
          readOnly: true
      required:
      - auc
      - cop
      - created
      - digest
      - id
      - job
      - log_loss
      - part
      - released
      - report
      - rmse
      - runs
      - summary
      - target
      - unit
      - version
      - winner
    MethodEnum:
      enum:
      - latin
      - sobol
      - factorial
      - composite
      type: string
      description: |-
        * `latin` - Latin hypercube
        * `sobol` - Sobol sequence
        * `factorial` - Full factorial
        * `composite` - Central composite
    NamedAssessment:
      type: object
      properties:
        verdict:
          $ref: '#/components/schemas/VerdictEnum'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Estimate'
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: As it was read, with what the studies held fixed.
        derived:
          type: object
          additionalProperties:
            type: number
            format: double
            nullable: true
        findings:
          type: array
          items:
            $ref: '#/components/schemas/Finding'
        name:
          type: string
      required:
      - name
      - targets
      - verdict
    Neighbour:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        value:
          type: number
          format: double
          nullable: true
          description: Null where the run failed.
        distance:
          type: number
          format: double
          nullable: true
          description: With each studied range as 1.
      required:
      - design
      - distance
      - value
    NewRecordingRequest:
      type: object
      properties:
        decimal:
          allOf:
          - $ref: '#/components/schemas/DecimalEnum'
          description: |-
            Where a file leaves it open.

            * `.` - .
            * `,` - ,
        file:
          type: string
          format: binary
      required:
      - file
    NextRunsRequest:
      type: object
      properties:
        count:
          type: integer
          maximum: 200
          minimum: 1
        focus:
          allOf:
          - $ref: '#/components/schemas/FocusEnum'
          default: everywhere
      required:
      - count
    OneDesignRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        findings:
          type: boolean
          default: true
      required:
      - design
    OptimiseRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        locked:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
          description: The parameters that must not change.
          maxItems: 5000
        goals:
          type: array
          items:
            $ref: '#/components/schemas/GoalRequest'
          maxItems: 2
          minItems: 1
      required:
      - design
      - goals
    PaginatedChangeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Change'
    PaginatedDerivedList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Derived'
    PaginatedFieldList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Field'
    PaginatedGroupList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Group'
    PaginatedJobList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Job'
    PaginatedLimitList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Limit'
    PaginatedMetamodelList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Metamodel'
    PaginatedPartList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Part'
    PaginatedPlannedRunList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/PlannedRun'
    PaginatedRecordingList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Recording'
    PaginatedRuleList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Rule'
    PaginatedRunList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Run'
    PaginatedSavedDesignList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/SavedDesign'
    PaginatedScoreList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Score'
    PaginatedStudyList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Study'
    PaginatedUserList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/User'
    ParameterFileRequest:
      type: object
      properties:
        file:
          type: string
          format: binary
      required:
      - file
    Part:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        process:
          type: string
          nullable: true
          maxLength: 200
        tool_concept:
          type: string
          nullable: true
          maxLength: 200
        material:
          type: string
          nullable: true
          maxLength: 200
        group:
          type: string
          nullable: true
        name:
          type: string
          maxLength: 200
        description:
          type: string
          maxLength: 5000
        readable_only:
          type: boolean
          description: Learn only metamodels that read as an equation, a tree or rules.
        needs_approval:
          type: boolean
          description: A new metamodel answers only once an engineer has released
            it.
        synthetic:
          type: boolean
          description: The runs come from formulas, not from physics.
        created:
          type: string
          format: date-time
          readOnly: true
      required:
      - created
      - id
      - name
    PartColumn:
      type: object
      properties:
        name:
          type: string
        role:
          type: string
          description: input, target or ignored
        unit:
          type: string
          description: That the runs' numbers are in.
        kind:
          type: string
          description: number or category; empty if never imported
    PartColumnRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
        role:
          type: string
          minLength: 1
          description: input, target or ignored
        unit:
          type: string
          description: That the runs' numbers are in.
        kind:
          type: string
          minLength: 1
          description: number or category; empty if never imported
    PartColumns:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: '#/components/schemas/PartColumn'
      required:
      - columns
    PartRequest:
      type: object
      properties:
        process:
          type: string
          nullable: true
          maxLength: 200
        tool_concept:
          type: string
          nullable: true
          maxLength: 200
        material:
          type: string
          nullable: true
          maxLength: 200
        group:
          type: string
          minLength: 1
          nullable: true
        name:
          type: string
          minLength: 1
          maxLength: 200
        description:
          type: string
          maxLength: 5000
        readable_only:
          type: boolean
          description: Learn only metamodels that read as an equation, a tree or rules.
        needs_approval:
          type: boolean
          description: A new metamodel answers only once an engineer has released
            it.
        synthetic:
          type: boolean
          description: The runs come from formulas, not from physics.
      required:
      - name
    PatchedCorrectionsRequest:
      type: object
      properties:
        columns:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/PartColumnRequest'
          description: What is to change, by name.
    PatchedDerivedRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        formula:
          type: string
          minLength: 1
          maxLength: 500
        unit:
          type: string
          maxLength: 50
    PatchedPartRequest:
      type: object
      properties:
        process:
          type: string
          nullable: true
          maxLength: 200
        tool_concept:
          type: string
          nullable: true
          maxLength: 200
        material:
          type: string
          nullable: true
          maxLength: 200
        group:
          type: string
          minLength: 1
          nullable: true
        name:
          type: string
          minLength: 1
          maxLength: 200
        description:
          type: string
          maxLength: 5000
        readable_only:
          type: boolean
          description: Learn only metamodels that read as an equation, a tree or rules.
        needs_approval:
          type: boolean
          description: A new metamodel answers only once an engineer has released
            it.
        synthetic:
          type: boolean
          description: The runs come from formulas, not from physics.
    PatchedPreparationRequest:
      type: object
      properties:
        cuts:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: By target, a threshold or `median` to learn it as the classes
            `below` and `above`; null to learn it as a number again. Targets that
            are left out stay as they are.
        group:
          type: string
          nullable: true
          description: An input's name.
          maxLength: 300
        group_is_input:
          type: boolean
          description: Known groups may be predicted better, but a new one not at
            all.
        hold_out:
          type: string
          description: A group to predict from all the others, as a test of its own.
          maxLength: 200
        outliers:
          type: number
          format: double
          nullable: true
          description: Runs with an input beyond this z-score are tested, but not
            learnt from.
        correlation:
          type: number
          format: double
          nullable: true
          description: Of two inputs that correlate more strongly than this, the later
            is dropped.
        impute:
          type: boolean
          description: Also for the learners that have their own way with gaps.
    PatchedRuleRequest:
      type: object
      properties:
        formula:
          type: string
          minLength: 1
          description: What must hold, such as `X_T0_R1 <= X_T0_W0 / 2`.
          maxLength: 500
        severity:
          $ref: '#/components/schemas/SeverityEnum'
        advice:
          type: string
          maxLength: 500
    PatchedRunChangeRequest:
      type: object
      properties:
        exclusion:
          type: string
          description: The reason; empty to take the run back.
          maxLength: 500
        keep_suspects:
          type: boolean
          description: Accept the withheld results as real.
    PatchedUserRequest:
      type: object
      properties:
        username:
          type: string
          minLength: 1
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        role:
          $ref: '#/components/schemas/RoleEnum'
        groups:
          type: array
          items:
            type: string
            minLength: 1
        is_active:
          type: boolean
          default: true
          description: If false, password and tokens stop working.
        password:
          type: string
          writeOnly: true
          minLength: 1
          description: A user without one cannot sign in, but can be given tokens
            by `slassy token`.
          maxLength: 200
    Pedigree:
      type: object
      properties:
        id:
          type: integer
        version:
          type: integer
        runs:
          type: integer
        winner:
          type: string
        rmse:
          type: number
          format: double
          nullable: true
        cop:
          type: number
          format: double
          nullable: true
        auc:
          type: number
          format: double
          description: Of a target with classes.
        skill:
          type: boolean
      required:
      - cop
      - id
      - rmse
      - runs
      - skill
      - version
      - winner
    PlanRequest:
      type: object
      properties:
        inputs:
          type: array
          items:
            $ref: '#/components/schemas/RangeRequest'
          maxItems: 50
          minItems: 1
        method:
          allOf:
          - $ref: '#/components/schemas/MethodEnum'
          default: latin
        runs:
          type: integer
          maximum: 2000
          minimum: 2
          description: For latin and sobol; ten an input if left out.
        levels:
          type: integer
          maximum: 2000
          minimum: 2
          default: 3
          description: For factorial.
        seed:
          type: integer
          maximum: 2147483647
          minimum: 0
          default: 0
      required:
      - inputs
    PlannedRun:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        units:
          type: object
          additionalProperties:
            type: string
        state:
          type: string
          description: pending, done or failed
        run:
          type: integer
          nullable: true
        reason:
          type: string
          maxLength: 200
        requested_by:
          type: string
          nullable: true
        created:
          type: string
          format: date-time
          readOnly: true
      required:
      - created
      - design
      - id
      - reason
      - requested_by
      - state
      - units
    PredictedField:
      type: object
      properties:
        version:
          type: string
          description: Send it back to be spared triangles, error_map and span.
        inside:
          type: boolean
          description: Whether the design lies in the studied domain.
        points:
          type: array
          items:
            type: array
            items:
              type: number
              format: double
          description: A list for each axis.
        values:
          type: array
          items:
            type: number
            format: double
        hot_spot:
          $ref: '#/components/schemas/HotSpot'
        maximum:
          $ref: '#/components/schemas/Estimate'
        limit:
          type: number
          format: double
          nullable: true
          description: The upper limit on the maximum.
        triangles:
          type: array
          items:
            type: array
            items:
              type: number
              format: double
          description: Three lists of nodes.
        span:
          type: array
          items:
            type: number
            format: double
          description: The least and the greatest value of all runs.
        error_map:
          type: array
          items:
            type: number
            format: double
          description: Each node's RMSE on unseen runs.
      required:
      - hot_spot
      - inside
      - limit
      - maximum
      - points
      - values
      - version
    Preparation:
      type: object
      properties:
        cuts:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: By target, a threshold or `median` to learn it as the classes
            `below` and `above`; null to learn it as a number again. Targets that
            are left out stay as they are.
        group:
          type: string
          nullable: true
          description: An input's name.
          maxLength: 300
        group_is_input:
          type: boolean
          description: Known groups may be predicted better, but a new one not at
            all.
        hold_out:
          type: string
          description: A group to predict from all the others, as a test of its own.
          maxLength: 200
        outliers:
          type: number
          format: double
          nullable: true
          description: Runs with an input beyond this z-score are tested, but not
            learnt from.
        correlation:
          type: number
          format: double
          nullable: true
          description: Of two inputs that correlate more strongly than this, the later
            is dropped.
        impute:
          type: boolean
          description: Also for the learners that have their own way with gaps.
    Preview:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: '#/components/schemas/Column'
        runs:
          type: integer
        rows:
          type: array
          items:
            type: array
            items: {}
          description: The first 100, as read.
        sheets:
          type: array
          items:
            type: string
        notes:
          type: array
          items:
            type: string
        problems:
          type: array
          items:
            type: string
          description: What would stop the import.
      required:
      - columns
      - notes
      - problems
      - rows
      - runs
      - sheets
    ProfileRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        parameters:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
          description: By default, all.
          maxItems: 50
      required:
      - design
    ProposedChange:
      type: object
      properties:
        name:
          type: string
        unit:
          type: string
        current:
          oneOf:
          - type: number
          - type: string
        suggested:
          oneOf:
          - type: number
          - type: string
      required:
      - current
      - name
      - suggested
      - unit
    ProtocolEnum:
      enum:
      - auto
      - paper
      type: string
      description: |-
        * `auto` - Auto
        * `paper` - Paper
    QuestionRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
      required:
      - design
    RangeRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          description: With its unit, if the part does not know it yet.
          maxLength: 200
        lower:
          oneOf:
          - type: number
          - type: string
        upper:
          oneOf:
          - type: number
          - type: string
        values:
          type: array
          items:
            oneOf:
            - type: number
            - type: string
          description: In place of a range.
      required:
      - name
    ReasonRequest:
      type: object
      properties:
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - reason
    Reasons:
      type: object
      properties:
        baseline:
          type: number
          format: double
          description: The mean prediction for the runs.
        contributions:
          type: object
          additionalProperties:
            type: number
            format: double
          description: Shapley values. With the baseline, they add up to the value.
        equation:
          type: string
          nullable: true
          description: The rule or leaf equation that applies.
        equation_from:
          type: string
          description: The winner, or else the best readable learner.
        nearest:
          type: array
          items:
            $ref: '#/components/schemas/Neighbour'
        metamodel:
          $ref: '#/components/schemas/Pedigree'
      required:
      - baseline
      - contributions
      - equation
      - equation_from
      - metamodel
      - nearest
    Recording:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        run:
          type: integer
        filename:
          type: string
          maxLength: 255
        impacts:
          type: integer
          minimum: 0
          nullable: true
          description: Null while it waits.
        created:
          type: string
          format: date-time
          readOnly: true
      required:
      - created
      - filename
      - id
      - run
    Region:
      type: object
      properties:
        x:
          $ref: '#/components/schemas/Swept'
        y:
          $ref: '#/components/schemas/Swept'
        rows:
          type: array
          items:
            $ref: '#/components/schemas/Sweep'
          description: One for each value of y, running along x.
      required:
      - rows
      - x
      - y
    RoleEnum:
      enum:
      - designer
      - engineer
      - admin
      type: string
      description: |-
        * `designer` - Designer
        * `engineer` - Manufacturing engineer
        * `admin` - Admin
    Rule:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        formula:
          type: string
          description: What must hold, such as `X_T0_R1 <= X_T0_W0 / 2`.
          maxLength: 500
        severity:
          $ref: '#/components/schemas/SeverityEnum'
        advice:
          type: string
          maxLength: 500
      required:
      - formula
      - id
    RuleRequest:
      type: object
      properties:
        formula:
          type: string
          minLength: 1
          description: What must hold, such as `X_T0_R1 <= X_T0_W0 / 2`.
          maxLength: 500
        severity:
          $ref: '#/components/schemas/SeverityEnum'
        advice:
          type: string
          maxLength: 500
      required:
      - formula
    Run:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        study:
          type: integer
        number:
          type: integer
          minimum: 0
          description: Its place among the runs of the file, from 1.
        values:
          type: object
          additionalProperties: {}
          description: By name, in the part's units.
        state:
          type: string
          description: used, failed or excluded
        failed:
          type: boolean
        remark:
          type: string
          description: How the file marks the failure.
          maxLength: 200
        exclusion:
          type: string
          description: Why the run is left out of learning.
          maxLength: 500
        withheld:
          type: object
          additionalProperties: {}
          description: Results that are suspected to stand for a failure.
      required:
      - id
      - number
      - state
      - study
      - values
      - withheld
    SavedDesign:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        part:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 200
        note:
          type: string
          default: ''
          maxLength: 2000
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        owner:
          type: string
          readOnly: true
        created:
          type: string
          format: date-time
          readOnly: true
        link:
          type: string
          readOnly: true
          description: The path of its page.
        verdict:
          allOf:
          - $ref: '#/components/schemas/VerdictEnum'
          readOnly: true
          description: |-
            When it was saved.

            * `pass` - Pass
            * `marginal` - Marginal
            * `unknown` - Unknown
            * `fail` - Fail
        verdict_now:
          allOf:
          - $ref: '#/components/schemas/VerdictEnum'
          description: By today's releases, limits and rules.
          readOnly: true
        assessment:
          allOf:
          - $ref: '#/components/schemas/Assessment'
          readOnly: true
          description: It never changes.
        metamodels:
          type: array
          items:
            type: integer
          readOnly: true
          description: The ids of those that the assessment rests on.
        corrections:
          type: array
          items:
            type: string
          readOnly: true
          description: Those of the part's columns since it was saved.
      required:
      - assessment
      - corrections
      - created
      - design
      - id
      - link
      - metamodels
      - name
      - owner
      - part
      - verdict
      - verdict_now
    SavedDesignRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        note:
          type: string
          default: ''
          maxLength: 2000
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
      required:
      - design
      - name
    Scatter:
      type: object
      properties:
        parts:
          type: integer
          description: How many were sampled.
        overall:
          $ref: '#/components/schemas/Shares'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Shares'
        rules:
          type: number
          format: double
          description: Those that break a rule or cannot be built.
        leaving:
          type: array
          items:
            type: string
            maxLength: 300
          description: The parameters whose tolerance reaches past their studied range.
      required:
      - leaving
      - overall
      - parts
      - rules
      - targets
    Score:
      type: object
      properties:
        runs:
          type: integer
          minimum: 0
        outside:
          type: integer
          minimum: 0
          description: How many of the runs lay outside its studied domain.
        rmse:
          type: number
          format: double
          description: For classes, of the probability of the report's `focus`.
        mean_error:
          type: number
          format: double
          description: Predicted minus actual, on average.
        coverage:
          type: number
          format: double
          nullable: true
          description: 'For a number: the share within its 90% intervals.'
        accuracy:
          type: number
          format: double
          nullable: true
          description: 'For classes: the share that had the likeliest one.'
        log_loss:
          type: number
          format: double
          nullable: true
          description: For classes.
        created:
          type: string
          format: date-time
          readOnly: true
        study:
          type: integer
      required:
      - created
      - mean_error
      - outside
      - rmse
      - runs
      - study
    SeverityEnum:
      enum:
      - error
      - warning
      - info
      type: string
      description: |-
        * `error` - Error
        * `warning` - Warning
        * `info` - Info
    Shape:
      type: object
      properties:
        problems:
          type: array
          items:
            $ref: '#/components/schemas/GeometryProblem'
          description: Why it cannot be built. If any, the rest is empty.
        volume:
          type: number
          format: double
          nullable: true
          description: mm³
        mass:
          type: number
          format: double
          nullable: true
          description: g; null where no density is known.
        mesh:
          type: object
          additionalProperties: {}
          nullable: true
          description: Each feature's triangles, and its copies' angles.
        sketches:
          type: array
          items:
            $ref: '#/components/schemas/Sketch'
      required:
      - mass
      - mesh
      - problems
      - sketches
      - volume
    Shares:
      type: object
      properties:
        expected:
          type: number
          format: double
          nullable: true
          description: Null where over 5% lie well `outside`.
        least:
          type: number
          format: double
          description: Those that fail, whatever the metamodels' error.
        most:
          type: number
          format: double
          description: Those that are not sure to pass.
        outside:
          type: number
          format: double
          description: Those that the metamodels cannot judge.
        in_class:
          type: number
          format: double
          nullable: true
          description: 'Of a target with classes: those expected to be of its class.'
      required:
      - expected
      - least
      - most
      - outside
    Si:
      type: object
      description: The value in `unit` is `factor` × the value in the part's unit
        + `offset`.
      properties:
        unit:
          type: string
        factor:
          type: number
          format: double
        offset:
          type: number
          format: double
      required:
      - factor
      - offset
      - unit
    SignalInputs:
      type: object
      properties:
        inputs:
          type: object
          additionalProperties:
            type: number
            format: double
      required:
      - inputs
    SignalSettingsRequest:
      type: object
      description: What is left out stays as it is.
      properties:
        rate:
          type: number
          format: double
          nullable: true
          description: Hz, if the files do not state it.
        trigger:
          type: string
          nullable: true
          maxLength: 200
        level:
          type: number
          format: double
          nullable: true
          description: The trigger's threshold.
        window:
          type: number
          format: double
          description: An impact's length in seconds; at first 0.2.
        bin_width:
          type: number
          format: double
          description: Of the FFT, in Hz; at first 4.
        kinds:
          type: array
          items:
            $ref: '#/components/schemas/KindsEnum'
          maxItems: 3
          minItems: 1
    Signals:
      type: object
      description: What is left out stays as it is.
      properties:
        rate:
          type: number
          format: double
          nullable: true
          description: Hz, if the files do not state it.
        trigger:
          type: string
          nullable: true
          maxLength: 200
        level:
          type: number
          format: double
          nullable: true
          description: The trigger's threshold.
        window:
          type: number
          format: double
          description: An impact's length in seconds; at first 0.2.
        bin_width:
          type: number
          format: double
          description: Of the FFT, in Hz; at first 4.
        kinds:
          type: array
          items:
            $ref: '#/components/schemas/KindsEnum'
          maxItems: 3
          minItems: 1
        inputs:
          type: array
          items:
            type: string
          description: Names with their units.
      required:
      - inputs
    Sketch:
      type: object
      properties:
        title:
          type: string
        svg:
          type: string
      required:
      - svg
      - title
    SourceEnum:
      enum:
      - simulation
      - experiment
      type: string
      description: |-
        * `simulation` - Simulation
        * `experiment` - Experiment
    StateEnum:
      enum:
      - queued
      - running
      - done
      - failed
      - cancelled
      type: string
      description: |-
        * `queued` - Queued
        * `running` - Running
        * `done` - Done
        * `failed` - Failed
        * `cancelled` - Cancelled
    StrengthsRequest:
      type: object
      properties:
        compressive:
          type: string
          minLength: 1
          description: The input that is the compressive strength.
          maxLength: 300
        flexural:
          type: string
          minLength: 1
          maxLength: 300
      required:
      - compressive
      - flexural
    Study:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        part:
          type: integer
        name:
          type: string
          maxLength: 255
        filename:
          type: string
        source:
          $ref: '#/components/schemas/SourceEnum'
        columns:
          type: array
          items:
            type: string
        conditions:
          type: object
          additionalProperties: {}
          description: The inputs held fixed, in the part's units; null if not known.
        notes:
          type: array
          items:
            type: string
        created:
          type: string
          format: date-time
          readOnly: true
        runs:
          type: integer
        failed:
          type: integer
        excluded:
          type: integer
      required:
      - columns
      - conditions
      - created
      - excluded
      - failed
      - filename
      - id
      - name
      - notes
      - part
      - runs
    SubjectEnum:
      enum:
      - part
      - runs
      - columns
      - limits
      - rules
      - releases
      type: string
      description: |-
        * `part` - Part
        * `runs` - Runs
        * `columns` - Columns
        * `limits` - Limits
        * `rules` - Rules
        * `releases` - Releases
    SuggestRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        locked:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 300
          description: The parameters that must not change.
          maxItems: 5000
      required:
      - design
    Suggestion:
      type: object
      properties:
        verdict:
          $ref: '#/components/schemas/VerdictEnum'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Estimate'
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: As it was read, with what the studies held fixed.
        derived:
          type: object
          additionalProperties:
            type: number
            format: double
            nullable: true
        findings:
          type: array
          items:
            $ref: '#/components/schemas/Finding'
        changes:
          type: array
          items:
            $ref: '#/components/schemas/ProposedChange'
      required:
      - changes
      - targets
      - verdict
    Suggestions:
      type: object
      properties:
        suggestions:
          type: array
          items:
            $ref: '#/components/schemas/Suggestion'
          description: Empty where no design passes.
        message:
          type: string
        binding:
          type: array
          items:
            $ref: '#/components/schemas/Finding'
          description: What keeps the closest design from passing.
        closest:
          allOf:
          - $ref: '#/components/schemas/Suggestion'
          nullable: true
      required:
      - binding
      - closest
      - message
      - suggestions
    Sweep:
      type: object
      properties:
        verdicts:
          type: array
          items:
            $ref: '#/components/schemas/VerdictEnum'
        targets:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Band'
      required:
      - targets
      - verdicts
    Swept:
      type: object
      properties:
        name:
          type: string
        unit:
          type: string
        values:
          type: array
          items:
            oneOf:
            - type: number
            - type: string
      required:
      - name
      - unit
      - values
    SystemEnum:
      enum:
      - catia
      - solidworks
      - nx
      type: string
      description: |-
        * `catia` - catia
        * `solidworks` - solidworks
        * `nx` - nx
    TolerancesRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
        tolerances:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
          description: ± values, by parameter.
        distribution:
          allOf:
          - $ref: '#/components/schemas/DistributionEnum'
          default: normal
          description: |-
            If normal, ± is three standard deviations.

            * `normal` - normal
            * `uniform` - uniform
      required:
      - design
      - tolerances
    Training:
      type: object
      properties:
        target:
          type: string
        progress:
          type: number
          format: double
        problem:
          type: string
          description: Why nothing could be learnt.
        metamodel:
          type: integer
          nullable: true
      required:
      - metamodel
      - target
    UploadRequest:
      type: object
      properties:
        file:
          type: string
          format: binary
          description: CSV or other text, xlsx, xls, ods or ARFF.
        inputs:
          type: array
          items:
            type: string
            minLength: 1
          description: Repeat for each input. Left out, the suggested ones are taken.
        targets:
          type: array
          items:
            type: string
            minLength: 1
          description: Repeat for each target. Left out, the suggested ones are taken.
        group:
          type: string
          minLength: 1
          description: The column, such as the batch, whose runs are tested together.
        name:
          type: string
          minLength: 1
          maxLength: 255
        source:
          $ref: '#/components/schemas/SourceEnum'
        sheet:
          type: string
          minLength: 1
        decimal:
          allOf:
          - $ref: '#/components/schemas/DecimalEnum'
          description: |-
            Where the file leaves it open.

            * `.` - .
            * `,` - ,
        columns:
          description: 'A JSON object: corrections by heading, such as {"t": {"unit":
            "in"}, "Die": {"kind": "category"}}.'
        conditions:
          description: 'A JSON object: the inputs held fixed, such as {"temperature":
            "20 °C"}; null if not known.'
        earlier:
          description: 'A JSON object: the values at which earlier studies held the
            inputs that only this study states.'
      required:
      - file
    User:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        username:
          type: string
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        role:
          $ref: '#/components/schemas/RoleEnum'
        groups:
          type: array
          items:
            type: string
        is_active:
          type: boolean
          default: true
          description: If false, password and tokens stop working.
        last_login:
          type: string
          format: date-time
          readOnly: true
          nullable: true
      required:
      - id
      - last_login
      - username
    UserRequest:
      type: object
      properties:
        username:
          type: string
          minLength: 1
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        role:
          $ref: '#/components/schemas/RoleEnum'
        groups:
          type: array
          items:
            type: string
            minLength: 1
        is_active:
          type: boolean
          default: true
          description: If false, password and tokens stop working.
        password:
          type: string
          writeOnly: true
          minLength: 1
          description: A user without one cannot sign in, but can be given tokens
            by `slassy token`.
          maxLength: 200
      required:
      - username
    VerdictEnum:
      enum:
      - pass
      - marginal
      - unknown
      - fail
      type: string
      description: |-
        * `pass` - Pass
        * `marginal` - Marginal
        * `unknown` - Unknown
        * `fail` - Fail
    WantedDesignRequest:
      type: object
      properties:
        design:
          type: object
          additionalProperties:
            oneOf:
            - type: number
            - type: string
            nullable: true
      required:
      - design
    Refusal:
      type: object
      required:
      - detail
      - errors
      properties:
        detail:
          type: string
          description: The first error, as a sentence.
        errors:
          type: array
          items:
            type: object
            required:
            - field
            - message
            properties:
              field:
                type: string
                nullable: true
                description: Such as `designs.3.width`.
              message:
                type: string
      example:
        detail: 'X_T0_W0: kg cannot be converted to mm: they measure different things.'
        errors:
        - field: design.X_T0_W0
          message: 'X_T0_W0: kg cannot be converted to mm: they measure different
            things.'
  securitySchemes:
    cookieAuth:
      type: apiKey
      in: cookie
      name: sessionid
    token:
      type: http
      scheme: bearer
  responses:
    '400':
      description: Something in the request cannot be used; `errors` names the field.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Refusal'
    '401':
      description: The token is missing, unknown or expired.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Refusal'
    '403':
      description: Your role or your token does not allow this.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Refusal'
    '404':
      description: There is no such thing, or you may not see it.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Refusal'
    '415':
      description: The body has another media type than those listed.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Refusal'
    '429':
      description: Too many changes in a short time; `Retry-After` says how many seconds
        to wait.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Refusal'
tags:
- name: Assessing
- name: CAD files
- name: Saved designs
- name: Limits and rules
- name: Learning
- name: Explaining
- name: Planning runs
- name: Fields and signals
- name: Geometry
- name: Metamodels
- name: Studies and runs
- name: Accounts
- name: Parts
